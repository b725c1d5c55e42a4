; The op counts in an `i32`, which is converted only for users that need another width.
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK-LABEL: define i16 @narrow(
; CHECK-NEXT: %count = call i32 @dx.op.unaryBits.i16(i32 31, i16 %x)
; CHECK-NEXT: [[CUT:%.*]] = trunc i32 %count to i16
; CHECK-NEXT: ret i16 [[CUT]]
define i16 @narrow(i16 %x) {
  %count = call i16 @llvm.ctpop(i16 %x)
  ret i16 %count
}

; CHECK-LABEL: define i32 @as_word(
; CHECK-NEXT: %count = call i32 @dx.op.unaryBits.i64(i32 31, i64 %x)
; CHECK-NEXT: ret i32 %count
define i32 @as_word(i64 %x) {
  %count = call i64 @llvm.ctpop(i64 %x)
  %word = trunc i64 %count to i32
  ret i32 %word
}
