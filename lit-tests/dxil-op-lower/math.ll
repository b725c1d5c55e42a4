; Each overload of an op has a declaration of its own. Unused results and dead code stay.
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.4-library %s | FileCheck %s --implicit-check-not=@llvm.

; CHECK-LABEL: define void @f(
; CHECK-NEXT: %dead = add i32 %i, 1
; CHECK-NEXT: %sine = call float @dx.op.unary.f32(i32 13, float %x)
; CHECK-NEXT: %root = call half @dx.op.unary.f16(i32 24, half %h)
; CHECK-NEXT: %size = call double @dx.op.unary.f64(i32 6, double %d)
; CHECK-NEXT: %least = call i32 @dx.op.binary.i32(i32 40, i32 %i, i32 7)
; CHECK-NEXT: %fused = call double @dx.op.tertiary.f64(i32 47, double %d, double %d, double %d)
; CHECK-NEXT: %mad = call i32 @dx.op.tertiary.i32(i32 48, i32 %i, i32 2, i32 3)
; CHECK-NEXT: %dot = call float @dx.op.dot2.f32(i32 54, float %x, float %sine, float %x, float %x)
; CHECK-NEXT: %first = call i32 @dx.op.unaryBits.i32(i32 32, i32 %i)
; CHECK-NEXT: %nan = call i1 @dx.op.isSpecialFloat.f32(i32 8, float %x)
; CHECK-NEXT: %packed = call i32 @dx.op.dot4AddPacked.i32(i32 163, i32 0, i32 %i, i32 %i)
; CHECK-NEXT: %unpacked = call float @dx.op.legacyF16ToF32(i32 131, i32 %i)
; CHECK-NEXT: ret void
define void @f(half %h, float %x, double %d, i32 %i) {
  %dead = add i32 %i, 1
  %sine = call float @llvm.sin(float %x)
  %root = call half @llvm.sqrt(half %h)
  %size = call double @llvm.fabs(double %d)
  %least = call i32 @llvm.umin(i32 %i, i32 7)
  %fused = call double @llvm.fma(double %d, double %d, double %d)
  %mad = call i32 @llvm.dx.imad(i32 %i, i32 2, i32 3)
  %dot = call float @llvm.dx.dot2(float %x, float %sine, float %x, float %x)
  %first = call i32 @llvm.dx.firstbitlow(i32 %i)
  %nan = call i1 @llvm.is.fpclass(float %x, i32 3)
  %packed = call i32 @llvm.dx.dot4add.i8packed(i32 0, i32 %i, i32 %i)
  %unpacked = call float @llvm.dx.legacyf16tof32(i32 %i)
  ret void
}

declare float @llvm.cos.f32(float)
