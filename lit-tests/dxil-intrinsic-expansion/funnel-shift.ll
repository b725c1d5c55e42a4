; No part of a funnel shift moves by the whole width, which would be poison.
; RUN: dxil-opt -S -passes=dxil-intrinsic-expansion -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK: %1 = and i32 %n, 31
; CHECK-NEXT: %2 = xor i32 %n, -1
; CHECK-NEXT: %3 = and i32 %2, 31
; CHECK-NEXT: %4 = shl i32 %high, 1
; CHECK-NEXT: %5 = shl i32 %4, %3
; CHECK-NEXT: %6 = lshr i32 %low, %1
; CHECK-NEXT: %7 = or i32 %5, %6
; CHECK-NEXT: ret i32 %7
define i32 @f(i32 %high, i32 %low, i32 %n) {
  %result = call i32 @llvm.fshr(i32 %high, i32 %low, i32 %n)
  ret i32 %result
}
