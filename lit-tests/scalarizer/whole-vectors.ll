; An intrinsic that takes its vectors whole is not split.
; RUN: dxil-opt -S -passes=scalarizer %s | FileCheck %s

; CHECK: %dot = call float @llvm.dx.fdot.v2f32(<2 x float> %x, <2 x float> %x)
define float @f(<2 x float> %x) {
  %dot = call float @llvm.dx.fdot(<2 x float> %x, <2 x float> %x)
  ret float %dot
}
