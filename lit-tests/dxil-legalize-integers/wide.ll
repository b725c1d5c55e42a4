; An integer beyond 64 bits is computed in parts, with the carry passed between them.
; RUN: dxil-opt -S -passes=dxil-legalize-integers -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not=i96

; CHECK-LABEL: define i32 @f(
; CHECK: [[LOW:%.*]] = add i64 %{{.*}}, 1
; CHECK-NEXT: [[WRAPS:%.*]] = icmp ult i64 [[LOW]], 1
; CHECK-NEXT: [[CARRY:%.*]] = zext i1 [[WRAPS]] to i64
; CHECK-NEXT: add i64 %{{.*}}, [[CARRY]]
define i32 @f(i32 %x) {
  %wide = sext i32 %x to i96
  %sum = add i96 %wide, 1
  %top = lshr i96 %sum, 64
  %result = trunc i96 %top to i32
  ret i32 %result
}
