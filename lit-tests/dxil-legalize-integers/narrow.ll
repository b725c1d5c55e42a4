; An odd width is computed in a word, and its upper bits are cleared before they can matter.
; RUN: dxil-opt -S -passes=dxil-legalize-integers -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not=i12

; CHECK: [[SUM:%.*]] = add i32
; CHECK: [[WRAPPED:%.*]] = and i32 [[SUM]], 4095
; CHECK: udiv i32 [[WRAPPED]], 3
define i32 @f(i32 %x) {
  %narrow = trunc i32 %x to i12
  %sum = add i12 %narrow, 1
  %third = udiv i12 %sum, 3
  %result = zext i12 %third to i32
  ret i32 %result
}
