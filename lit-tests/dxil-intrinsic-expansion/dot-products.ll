; A dot product of floats becomes the op for its length, and one of integers a chain of multiply-adds.
; RUN: dxil-opt -S -passes=dxil-intrinsic-expansion -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK-LABEL: define float @floats(
; CHECK-NEXT: %1 = extractelement <2 x float> %x, i32 0
; CHECK-NEXT: %2 = extractelement <2 x float> %x, i32 1
; CHECK-NEXT: %3 = extractelement <2 x float> %y, i32 0
; CHECK-NEXT: %4 = extractelement <2 x float> %y, i32 1
; CHECK-NEXT: %dot = call float @llvm.dx.dot2.f32(float %1, float %2, float %3, float %4)
define float @floats(<2 x float> %x, <2 x float> %y) {
  %result = call float @llvm.dx.fdot(<2 x float> %x, <2 x float> %y)
  ret float %result
}

; CHECK-LABEL: define i32 @integers(
; CHECK-NEXT: %1 = extractelement <2 x i32> %x, i64 0
; CHECK-NEXT: %2 = extractelement <2 x i32> %y, i64 0
; CHECK-NEXT: %3 = mul i32 %1, %2
; CHECK-NEXT: %4 = extractelement <2 x i32> %x, i64 1
; CHECK-NEXT: %5 = extractelement <2 x i32> %y, i64 1
; CHECK-NEXT: %dx.mad = call i32 @llvm.dx.imad.i32(i32 %4, i32 %5, i32 %3)
define i32 @integers(<2 x i32> %x, <2 x i32> %y) {
  %result = call i32 @llvm.dx.sdot(<2 x i32> %x, <2 x i32> %y)
  ret i32 %result
}
