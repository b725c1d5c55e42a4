; Lanes pass between DirectX calls and plain instructions with no vector in between.
; RUN: dxil-opt -S -passes=dxil-scalarizer %s | FileCheck %s --implicit-check-not=insertelement

; CHECK: %fraction.i0 = call fast float @llvm.dx.frac.f32(float %x.i0)
; CHECK: %fraction.i1 = call fast float @llvm.dx.frac.f32(float %x.i1)
; CHECK: %twice.i1 = fadd float %fraction.i1, %fraction.i1
; CHECK: %root.i1 = call float @llvm.dx.rsqrt.f32(float %twice.i1)
; CHECK-NEXT: ret float %root.i1
define float @f(<2 x float> %x) {
  %fraction = call fast <2 x float> @llvm.dx.frac(<2 x float> %x)
  %twice = fadd <2 x float> %fraction, %fraction
  %root = call <2 x float> @llvm.dx.rsqrt(<2 x float> %twice)
  %last = extractelement <2 x float> %root, i32 1
  ret float %last
}
