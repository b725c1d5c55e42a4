; An `i8` is computed in a word, and still wraps.
; RUN: dxil-opt -S -passes=dxil-legalize -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not='{{ }}i8'

; CHECK: [[SUM:%.*]] = add i32
; CHECK: [[WRAPPED:%.*]] = and i32 [[SUM]], 255
; CHECK-NEXT: ret i32 [[WRAPPED]]
define i32 @f(i32 %x) {
  %byte = trunc i32 %x to i8
  %sum = add i8 %byte, 100
  %result = zext i8 %sum to i32
  ret i32 %result
}
