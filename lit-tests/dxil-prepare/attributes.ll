; Only the attributes that LLVM 3.7 and the validator know are kept.
; RUN: dxil-opt -S -passes=dxil-prepare -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK: define float @f(float %x) #0 {
; CHECK: attributes #0 = { nounwind memory(none) "fp32-denorm-mode"="ftz" }
define noundef float @f(float nofpclass(nan) %x) #0 {
  ret float %x
}

attributes #0 = { mustprogress norecurse nounwind willreturn memory(none) "fp32-denorm-mode"="ftz" "hlsl.export" }
