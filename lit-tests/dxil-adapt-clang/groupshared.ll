; Clang's zero initializer for HLSL's groupshared memory means undefined. Other IR's means zero.
; RUN: dxil-opt -S -passes=dxil-adapt-clang %s | FileCheck %s --check-prefix=CLANG
; RUN: grep -v dx.valver %s | dxil-opt -S -passes=dxil-adapt-clang | FileCheck %s --check-prefix=OTHER

; CLANG: @shared = addrspace(3) global [4 x i32] undef
; OTHER: @shared = addrspace(3) global [4 x i32] zeroinitializer

target triple = "dxil-pc-shadermodel6.0-compute"

@shared = addrspace(3) global [4 x i32] zeroinitializer

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" "stack-protector-buffer-size"="8" {
  ret void
}

!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
