; An op on constants is folded only if no GPU could round it in another way.
; RUN: dxil-opt -S -passes=dxil-shorten -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK-LABEL: define float @exact(
; CHECK-SAME: ) {
; CHECK-NEXT:   ret float 5.500000e+00{{$}}
; CHECK-NEXT: }
define float @exact() {
  %dot = call float @llvm.dx.dot2(float 1.5, float 2.0, float 4.0, float -0.25)
  ret float %dot
}

; CHECK-LABEL: define float @rounded(
; CHECK-SAME: ) {
; CHECK-NEXT:   [[DOT:%.*]] = call float @llvm.dx.dot2.f32(float 0x4170000000000000, float 1.000000e+00, float 1.000000e+00, float 1.000000e+00)
; CHECK-NEXT:   ret float [[DOT]]{{$}}
; CHECK-NEXT: }
define float @rounded() {
  %dot = call float @llvm.dx.dot2(float 16777216.0, float 1.0, float 1.0, float 1.0)
  ret float %dot
}

; CHECK-LABEL: define float @denormal(
; CHECK-SAME: ) {
; CHECK-NEXT:   [[KEPT:%.*]] = call float @llvm.dx.saturate.f32(float 0x36A0000000000000)
; CHECK-NEXT:   ret float [[KEPT]]{{$}}
; CHECK-NEXT: }
define float @denormal() {
  %kept = call float @llvm.dx.saturate(float 0x36A0000000000000)
  ret float %kept
}

; CHECK-LABEL: define i32 @wrapping(
; CHECK-SAME: ) {
; CHECK-NEXT:   ret i32 65535{{$}}
; CHECK-NEXT: }
define i32 @wrapping() {
  %sum = call i32 @llvm.dx.imad(i32 65536, i32 65537, i32 -1)
  ret i32 %sum
}
