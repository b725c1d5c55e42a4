; Metadata and attributes that cannot reach the container are reported.
; RUN: split-file %s %t
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-compute %t/denormals.ll 2>&1 | FileCheck %t/denormals.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-compute %t/wave-size.ll 2>&1 | FileCheck %t/wave-size.ll
; RUN: dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-compute %t/future-validator.ll 2>&1 | FileCheck %t/future-validator.ll
; RUN: dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-compute %t/unknown-list.ll 2>&1 | FileCheck %t/unknown-list.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-compute %t/local-root-signature.ll 2>&1 | FileCheck %t/local-root-signature.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-compute %t/two-root-signatures.ll 2>&1 | FileCheck %t/two-root-signatures.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-compute %t/root-signature-of-a-number.ll 2>&1 | FileCheck %t/root-signature-of-a-number.ll
; RUN: dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-library %t/root-signature-in-library.ll 2>&1 | FileCheck %t/root-signature-in-library.ll

;--- denormals.ll
; CHECK: error: "fp32-denorm-mode" cannot be "none"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" "fp32-denorm-mode"="none" {
  ret void
}

;--- wave-size.ll
; CHECK: error: the wave size 0,32,0 is invalid
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" "hlsl.wavesize"="0,32,0" {
  ret void
}

;--- future-validator.ll
; CHECK: warning: the validator version in `!dx.valver` cannot hold for shader model 6.6, so 1.10 is used
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}
!dx.valver = !{!0}
!0 = !{i32 1, i32 99}

;--- unknown-list.ll
; CHECK: warning: `!dx.subobjects` is not read
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}
!dx.subobjects = !{}

;--- local-root-signature.ll
; CHECK: error: a compute shader cannot have a local root signature
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}
!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !{!{!"RootFlags", i32 129}}, i32 2}

;--- two-root-signatures.ll
; CHECK: error: a function cannot have two root signatures
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}
!dx.rootsignatures = !{!0, !0}
!0 = !{ptr @main, !{}, i32 2}

;--- root-signature-of-a-number.ll
; CHECK: error: First element of root signature is not a Function
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}
!dx.rootsignatures = !{!0}
!0 = !{i32 0, !{}, i32 2}

;--- root-signature-in-library.ll
; CHECK: warning: the root signature of `main` is not written
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}
!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !{}, i32 2}
