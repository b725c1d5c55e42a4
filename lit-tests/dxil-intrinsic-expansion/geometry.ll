; Cross products, normalizing and transposing take their vectors whole.
; RUN: dxil-opt -S -passes=dxil-intrinsic-expansion -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK-LABEL: define <3 x float> @cross(
; CHECK: %[[#Y:]] = extractelement <3 x float> %a, i64 1
; CHECK-NEXT: %[[#Z:]] = extractelement <3 x float> %a, i64 2
; CHECK-NEXT: %[[#YZ:]] = fmul float %[[#Y]], 3.0
; CHECK-NEXT: %[[#ZY:]] = fmul float %[[#Z]], 2.0
; CHECK-NEXT: %[[#X:]] = fsub float %[[#YZ]], %[[#ZY]]
; CHECK: insertelement <3 x float> poison, float %[[#X]], i32 0
define <3 x float> @cross(<3 x float> %a) {
  %result = call <3 x float> @llvm.dx.cross(<3 x float> %a, <3 x float> <float 1.0, float 2.0, float 3.0>)
  ret <3 x float> %result
}

; CHECK-LABEL: define <2 x float> @normalize(
; CHECK: %dot = call float @llvm.dx.dot2.f32(
; CHECK-NEXT: [[SCALE:%.*]] = call float @llvm.dx.rsqrt.f32(float %dot)
; CHECK-NEXT: [[FIRST:%.*]] = insertelement <2 x float> poison, float [[SCALE]], i64 0
; CHECK-NEXT: [[ALL:%.*]] = shufflevector <2 x float> [[FIRST]], <2 x float> poison, <2 x i32> zeroinitializer
; CHECK-NEXT: fmul <2 x float> %x, [[ALL]]
define <2 x float> @normalize(<2 x float> %x) {
  %result = call <2 x float> @llvm.dx.normalize(<2 x float> %x)
  ret <2 x float> %result
}

; CHECK-LABEL: define <6 x i32> @transpose(
; CHECK-NEXT: ret <6 x i32> <i32 1, i32 3, i32 5, i32 2, i32 4, i32 6>
define <6 x i32> @transpose() {
  %result = call <6 x i32> @llvm.matrix.transpose(<6 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6>, i32 2, i32 3)
  ret <6 x i32> %result
}
