; Powers and logarithms are written with those of base two.
; RUN: dxil-opt -S -passes=dxil-intrinsic-expansion -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK-LABEL: define void @f(
; CHECK-NEXT: %1 = fmul float 0x3FF7154760000000, %x
; CHECK-NEXT: %dx.exp2 = call float @llvm.exp2.f32(float %1)
; CHECK-NEXT: %elt.log2 = call float @llvm.log2.f32(float %x)
; CHECK-NEXT: fmul float 0x3FE62E4300000000, %elt.log2
; CHECK-NEXT: [[LOG:%.*]] = call float @llvm.log2.f32(float %x)
; CHECK-NEXT: fmul float 0x3FD3441360000000, [[LOG]]
; CHECK-NEXT: [[LOG:%.*]] = call float @llvm.log2.f32(float %x)
; CHECK-NEXT: [[SCALED:%.*]] = fmul float [[LOG]], %y
; CHECK-NEXT: %elt.exp2 = call float @llvm.exp2.f32(float [[SCALED]])
; CHECK-NEXT: ret void
define void @f(float %x, float %y) {
  %exp = call float @llvm.exp(float %x)
  %log = call float @llvm.log(float %x)
  %log10 = call float @llvm.log10(float %x)
  %pow = call float @llvm.pow(float %x, float %y)
  ret void
}
