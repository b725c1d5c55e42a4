; What DXIL cannot do is an error that names the function in which it was written.
; RUN: split-file %s %t
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-compute %t/recursion.ll 2>&1 | FileCheck %t/recursion.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-compute %t/undefined.ll 2>&1 | FileCheck %t/undefined.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-compute %t/assembly.ll 2>&1 | FileCheck %t/assembly.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-compute %t/alloca.ll 2>&1 | FileCheck %t/alloca.ll

;--- recursion.ll
; CHECK: error: `again` calls itself, and DXIL has no recursion
; CHECK: in function `again`
define void @again() {
  call void @again()
  ret void
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  call void @again()
  ret void
}

;--- undefined.ll
declare void @missing()

; CHECK: error: the function `missing` is called, but not defined
; CHECK: in function `helper`
define void @helper() {
  call void @missing()
  ret void
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  call void @helper()
  ret void
}

;--- assembly.ll
; CHECK: error: DXIL cannot hold inline assembly
; CHECK: in function `helper`
define void @helper() {
  call void asm sideeffect "nop", ""()
  ret void
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  call void @helper()
  ret void
}

;--- alloca.ll
; CHECK: error: DXIL has no alloca of run-time size
; CHECK: in function `helper`
define void @helper(i32 %n) {
  %array = alloca i32, i32 %n
  store volatile i32 0, ptr %array
  ret void
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  call void @helper(i32 %id)
  ret void
}
