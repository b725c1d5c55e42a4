; A FileCheck test, which lit runs by its RUN line. As a shader, it compiles so:
;
;   dxil-opt examples/front-ends/first-test.ll -o first-test.dxil

; RUN: dxil-opt -S %s | FileCheck %s

target triple = "dxil-pc-shadermodel6.3-library"

; CHECK-LABEL: define float @wave(
; CHECK: [[SINE:%.*]] = call float @dx.op.unary.f32(i32 13, float %x)
; CHECK: ret float [[SINE]]
define float @wave(float %x) {
  %sine = call float @llvm.sin.f32(float %x)
  ret float %sine
}
