; HLSL's lane-wise functions that have no op are expanded without splitting their vectors.
; RUN: dxil-opt -S -passes=dxil-intrinsic-expansion -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK-LABEL: define <2 x i32> @abs(
; CHECK-NEXT: %1 = sub <2 x i32> zeroinitializer, %x
; CHECK-NEXT: %dx.max = call <2 x i32> @llvm.smax.v2i32(<2 x i32> %x, <2 x i32> %1)
define <2 x i32> @abs(<2 x i32> %x) {
  %result = call <2 x i32> @llvm.abs(<2 x i32> %x, i1 false)
  ret <2 x i32> %result
}

; CHECK-LABEL: define i32 @clamp(
; CHECK-NEXT: %dx.max = call i32 @llvm.umax.i32(i32 %x, i32 %least)
; CHECK-NEXT: %dx.min = call i32 @llvm.umin.i32(i32 %dx.max, i32 %most)
define i32 @clamp(i32 %x, i32 %least, i32 %most) {
  %result = call i32 @llvm.dx.uclamp(i32 %x, i32 %least, i32 %most)
  ret i32 %result
}

; CHECK-LABEL: define float @lerp(
; CHECK-NEXT: %1 = fsub fast float %y, %x
; CHECK-NEXT: %2 = fmul fast float %s, %1
; CHECK-NEXT: %dx.lerp = fadd fast float %x, %2
define float @lerp(float %x, float %y, float %s) {
  %result = call fast float @llvm.dx.lerp(float %x, float %y, float %s)
  ret float %result
}

; CHECK-LABEL: define float @step(
; CHECK-NEXT: %1 = fcmp olt float %x, %edge
; CHECK-NEXT: select i1 %1, float 0.000000e+00, float 1.000000e+00
define float @step(float %edge, float %x) {
  %result = call float @llvm.dx.step(float %edge, float %x)
  ret float %result
}

; CHECK-LABEL: define i32 @sign(
; CHECK-NEXT: %1 = fcmp olt float 0.000000e+00, %x
; CHECK-NEXT: %2 = fcmp olt float %x, 0.000000e+00
; CHECK-NEXT: %3 = zext i1 %1 to i32
; CHECK-NEXT: %4 = zext i1 %2 to i32
; CHECK-NEXT: sub i32 %3, %4
define i32 @sign(float %x) {
  %result = call i32 @llvm.dx.sign(float %x)
  ret i32 %result
}

; CHECK-LABEL: define i32 @subtract_saturating(
; CHECK-NEXT: %usub.cmp = icmp ult i32 %x, %y
; CHECK-NEXT: %usub.sub = sub i32 %x, %y
; CHECK-NEXT: %usub.sat = select i1 %usub.cmp, i32 0, i32 %usub.sub
define i32 @subtract_saturating(i32 %x, i32 %y) {
  %result = call i32 @llvm.usub.sat(i32 %x, i32 %y)
  ret i32 %result
}
