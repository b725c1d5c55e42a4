; Memory whose meaning DXIL cannot keep is refused by name.
; RUN: split-file %s %t
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-library %t/device.ll 2>&1 | FileCheck %t/device.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-library %t/open-end.ll 2>&1 | FileCheck %t/open-end.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-library %t/host-initialized.ll 2>&1 | FileCheck %t/host-initialized.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-library %t/alloca-each-round.ll 2>&1 | FileCheck %t/alloca-each-round.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-library %t/before-parameter.ll 2>&1 | FileCheck %t/before-parameter.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-library %t/parameters-moved.ll 2>&1 | FileCheck %t/parameters-moved.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-library %t/parameters-subtracted.ll 2>&1 | FileCheck %t/parameters-subtracted.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-library %t/parameter-of-last-call.ll 2>&1 | FileCheck %t/parameter-of-last-call.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-library %t/pointer-behind-parameter.ll 2>&1 | FileCheck %t/pointer-behind-parameter.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.1-compute %t/short-elements.ll 2>&1 | FileCheck %t/short-elements.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-compute %t/byte-in-short-elements.ll 2>&1 | FileCheck %t/byte-in-short-elements.ll

;--- device.ll
; CHECK: error: DXIL has no variable in address space 1
; CHECK: `@count`
@count = internal addrspace(1) global i32 0
define i32 @f() {
  %old = atomicrmw add ptr addrspace(1) @count, i32 1 monotonic
  ret i32 %old
}

;--- open-end.ll
; CHECK: error: the groupshared array `@rows` has no size
@rows = external addrspace(3) global { i32, [0 x float] }
define float @f(i32 %i) {
  %at = getelementptr { i32, [0 x float] }, ptr addrspace(3) @rows, i32 0, i32 1, i32 %i
  %x = load float, ptr addrspace(3) %at
  ret float %x
}

;--- host-initialized.ll
; CHECK: error: a global variable is used, but not defined
@setting = internal externally_initialized global i32 0
define i32 @f() {
  %x = load i32, ptr @setting
  ret i32 %x
}

;--- alloca-each-round.ll
; CHECK: error: an alloca in a loop is a new object in each round
define i32 @f(i32 %n) {
entry:
  br label %round
round:
  %i = phi i32 [ 0, %entry ], [ %next, %round ]
  %kept = phi ptr [ null, %entry ], [ %first, %round ]
  %cell = alloca i32
  store i32 %i, ptr %cell
  %is.first = icmp eq i32 %i, 0
  %first = select i1 %is.first, ptr %cell, ptr %kept
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %round, label %done
done:
  %x = load i32, ptr %first
  ret i32 %x
}

;--- before-parameter.ll
; CHECK: error: an export cannot reach memory before its pointer parameter
define void @f(ptr %p) {
  %at = getelementptr float, ptr %p, i32 -2
  store float 1.0, ptr %at
  ret void
}

;--- parameters-moved.ll
; CHECK: error: two pointer parameters may point to the same memory
define void @f(ptr %to, ptr %from, i32 %bytes) {
  call void @llvm.memmove(ptr align 4 %to, ptr align 4 %from, i32 %bytes, i1 false)
  ret void
}

;--- parameters-subtracted.ll
; CHECK: error: two pointer parameters may point to the same memory
define i32 @f(ptr %first, ptr %last) {
  %a = ptrtoint ptr %first to i32
  %b = ptrtoint ptr %last to i32
  %distance = sub i32 %b, %a
  ret i32 %distance
}

;--- parameter-of-last-call.ll
; CHECK: error: a pointer parameter of `f` may be kept after its call has returned
@last = internal global ptr null
define i32 @f(ptr %p) {
  %old = load ptr, ptr @last
  store ptr %p, ptr @last
  %x = load i32, ptr %old
  ret i32 %x
}

;--- pointer-behind-parameter.ll
; CHECK: error: a pointer is loaded through a pointer parameter
define i32 @f(ptr %p) {
  %q = load ptr, ptr %p
  %x = load i32, ptr %q
  ret i32 %x
}

;--- short-elements.ll
; CHECK: error: a structured buffer with elements of 6 bytes needs the 16-bit types of shader model 6.2
%Buffer = type target("dx.RawBuffer", [3 x half], 1, 0)
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %at = call ptr @llvm.dx.resource.getpointer(%Buffer %buffer, i32 0)
  store half 1.0, ptr %at
  ret void
}

;--- byte-in-short-elements.ll
; CHECK: error: a byte cannot be stored alone in elements that are not whole words
%Buffer = type target("dx.RawBuffer", [6 x i8], 1, 0)
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %at = call ptr @llvm.dx.resource.getpointer(%Buffer %buffer, i32 0)
  store i8 1, ptr %at
  ret void
}
