; `freeze` goes, `fneg` becomes a subtraction from -0, and lane indices become `i32`.
; RUN: dxil-opt -S -passes=dxil-legalize -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK-LABEL: define <2 x float> @f(
; CHECK-NEXT: %lane = extractelement <2 x float> %v, i32 1
; CHECK-NEXT: %negated = fsub fast float -0.000000e+00, %lane
; CHECK-NEXT: %result = insertelement <2 x float> %v, float %negated, i32 0
define <2 x float> @f(<2 x float> %v) {
  %lane = extractelement <2 x float> %v, i64 1
  %frozen = freeze float %lane
  %negated = fneg fast float %frozen
  %result = insertelement <2 x float> %v, float %negated, i64 0
  ret <2 x float> %result
}
