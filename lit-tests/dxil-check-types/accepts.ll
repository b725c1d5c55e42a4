; Odd widths, long vectors and nested aggregates are all legalized later, so they pass.
; RUN: dxil-opt -S -passes=dxil-check-types %s | FileCheck %s

; CHECK: define { i129, [2 x <17 x bfloat>] } @f(
define { i129, [2 x <17 x bfloat>] } @f({ i129, [2 x <17 x bfloat>] } %x) {
  ret { i129, [2 x <17 x bfloat>] } %x
}
