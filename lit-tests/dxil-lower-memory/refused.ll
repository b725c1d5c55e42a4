; Memory that DXIL cannot hold is refused by name.
; RUN: split-file %s %t
; RUN: not dxil-opt -S -passes=dxil-lower-memory -mtriple=dxil-pc-shadermodel6.6-compute %t/undefined.ll 2>&1 | FileCheck %t/undefined.ll
; RUN: not dxil-opt -S -passes=dxil-lower-memory -mtriple=dxil-pc-shadermodel6.6-compute %t/shared-initializer.ll 2>&1 | FileCheck %t/shared-initializer.ll
; RUN: not dxil-opt -S -passes=dxil-lower-memory -mtriple=dxil-pc-shadermodel6.6-compute %t/huge.ll 2>&1 | FileCheck %t/huge.ll

;--- undefined.ll
; CHECK: error: a global variable is used, but not defined
@elsewhere = external global i32

define i32 @f() {
  %x = load i32, ptr @elsewhere
  ret i32 %x
}

;--- shared-initializer.ll
; CHECK: error: only an entry point can initialize the groupshared `@shared`
@shared = addrspace(3) global i32 5

define i32 @f() {
  %x = load i32, ptr addrspace(3) @shared
  ret i32 %x
}

;--- huge.ll
; CHECK: error: too many bytes in a local or static object
define i32 @f(i32 %i) {
  %array = alloca [1000000000 x i32]
  %cell = getelementptr i32, ptr %array, i32 %i
  %x = load i32, ptr %cell
  ret i32 %x
}
