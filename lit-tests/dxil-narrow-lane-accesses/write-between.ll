; After a write that may have changed the vector, all lanes are stored as the input says.
; RUN: dxil-opt -S -passes=dxil-narrow-lane-accesses -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK: %old = load <4 x float>, ptr %p
; CHECK: store <4 x float> %new, ptr %p
define void @f(ptr %p, ptr %other, float %x) {
  %old = load <4 x float>, ptr %p
  store float 0.0, ptr %other
  %new = insertelement <4 x float> %old, float %x, i32 2
  store <4 x float> %new, ptr %p
  ret void
}
