; Outside a library there is at most one entry point, of the triple's stage.
; RUN: split-file %s %t
; RUN: not dxil-opt -S -passes=dxil-translate-metadata %t/two.ll 2>&1 | FileCheck %t/two.ll
; RUN: not dxil-opt -S -passes=dxil-translate-metadata %t/stage.ll 2>&1 | FileCheck %t/stage.ll

;--- two.ll
target triple = "dxil-pc-shadermodel6.6-compute"
; CHECK: error: Non-library shader: One and only one entry expected
define void @first() "hlsl.shader"="compute" {
  ret void
}

define void @second() "hlsl.shader"="compute" {
  ret void
}

;--- stage.ll
target triple = "dxil-pc-shadermodel6.6-pixel"
; CHECK: error: Shader stage 'cs' for entry 'main' different from specified target profile 'pixel'
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}
