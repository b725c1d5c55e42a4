; `powi` multiplies, so that a negative base works. Only a precise `pow` pays for its special cases.
; RUN: dxil-opt -S -passes=dxil-guard-math -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK-LABEL: define float @cube(
; CHECK-NOT: @llvm.
; CHECK: fmul float
; CHECK-NOT: @llvm.
; CHECK: ret float
define float @cube(float %x) {
  %result = call float @llvm.powi(float %x, i32 3)
  ret float %result
}

; CHECK-LABEL: define float @precise(
; CHECK: [[SIZE:%.*]] = call float @llvm.fabs.f32(float %x)
; CHECK: @llvm.log2.f32(float [[SIZE]])
; CHECK: @llvm.copysign.f32(
; CHECK: select i1 %{{.*}}, float 0x7FF8000000000000,
define float @precise(float %x, float %y) {
  %result = call float @llvm.pow(float %x, float %y)
  ret float %result
}

; CHECK-LABEL: define float @fast(
; CHECK-NEXT: %result = call fast float @llvm.pow.f32(float %x, float %y)
define float @fast(float %x, float %y) {
  %result = call fast float @llvm.pow(float %x, float %y)
  ret float %result
}
