; A `float` is left to the ops that classify it. A `half` has none before shader model 6.9.
; RUN: dxil-opt -S -passes=dxil-intrinsic-expansion -mtriple=dxil-pc-shadermodel6.8-library %s | FileCheck %s

; CHECK-LABEL: define i1 @float(
; CHECK-NEXT: %result = call i1 @llvm.dx.isinf.f32(float %x)
define i1 @float(float %x) {
  %result = call i1 @llvm.dx.isinf(float %x)
  ret i1 %result
}

; CHECK-LABEL: define i1 @infinite(
; CHECK-NEXT: %1 = bitcast half %x to i16
; CHECK-NEXT: %2 = icmp eq i16 %1, 31744
; CHECK-NEXT: %3 = icmp eq i16 %1, -1024
; CHECK-NEXT: or i1 %2, %3
define i1 @infinite(half %x) {
  %result = call i1 @llvm.dx.isinf(half %x)
  ret i1 %result
}

; CHECK-LABEL: define i1 @nan(
; CHECK-NEXT: %1 = bitcast half %x to i16
; CHECK-NEXT: %2 = and i16 %1, 31744
; CHECK-NEXT: %3 = icmp eq i16 %2, 31744
; CHECK-NEXT: %4 = and i16 %1, 1023
; CHECK-NEXT: %5 = icmp ne i16 %4, 0
; CHECK-NEXT: and i1 %3, %5
define i1 @nan(half %x) {
  %result = call i1 @llvm.dx.isnan(half %x)
  ret i1 %result
}

; CHECK-LABEL: define i1 @normal(
; CHECK: %2 = and i16 %1, 31744
; CHECK-NEXT: %3 = icmp ne i16 %2, 0
; CHECK-NEXT: %4 = icmp ne i16 %2, 31744
; CHECK-NEXT: and i1 %3, %4
define i1 @normal(half %x) {
  %result = call i1 @llvm.is.fpclass(half %x, i32 264)
  ret i1 %result
}

; CHECK-LABEL: define i1 @negative_zero(
; CHECK-NEXT: %1 = bitcast float %x to i32
; CHECK-NEXT: %2 = icmp eq i32 %1, -2147483648
; CHECK-NEXT: ret i1 %2
define i1 @negative_zero(float %x) {
  %result = call i1 @llvm.is.fpclass(float %x, i32 32)
  ret i1 %result
}
