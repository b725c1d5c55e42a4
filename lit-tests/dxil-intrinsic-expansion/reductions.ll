; A reduction folds its lanes in order, from a start value that need not be constant.
; RUN: dxil-opt -S -passes=dxil-intrinsic-expansion -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK-LABEL: define float @sum(
; CHECK-NEXT: %1 = extractelement <2 x float> %x, i64 0
; CHECK-NEXT: %2 = fadd float %start, %1
; CHECK-NEXT: %3 = extractelement <2 x float> %x, i64 1
; CHECK-NEXT: %4 = fadd float %2, %3
; CHECK-NEXT: ret float %4
define float @sum(float %start, <2 x float> %x) {
  %result = call float @llvm.vector.reduce.fadd(float %start, <2 x float> %x)
  ret float %result
}

; CHECK-LABEL: define i1 @any(
; CHECK-NEXT: %1 = fcmp une <2 x float> %x, zeroinitializer
; CHECK-NEXT: %2 = extractelement <2 x i1> %1, i64 0
; CHECK-NEXT: %3 = extractelement <2 x i1> %1, i64 1
; CHECK-NEXT: or i1 %2, %3
define i1 @any(<2 x float> %x) {
  %result = call i1 @llvm.dx.any(<2 x float> %x)
  ret i1 %result
}
