; An object that is accessed as several types becomes words.
; RUN: dxil-opt -S -passes=dxil-lower-memory -mtriple=dxil-pc-shadermodel6.6-compute %s | FileCheck %s

; CHECK: alloca [2 x i32]
; CHECK: [[BITS:%.*]] = bitcast float %x to i32
; CHECK: store i32 [[BITS]], ptr
; CHECK: [[WORD:%.*]] = load i32, ptr
; CHECK-NEXT: [[HIGH:%.*]] = lshr i32 [[WORD]], 16
; CHECK-NEXT: trunc i32 [[HIGH]] to i16
define i16 @f(float %x) {
  %local = alloca [2 x float]
  store float %x, ptr %local
  %upper = getelementptr i8, ptr %local, i32 2
  %result = load i16, ptr %upper
  ret i16 %result
}
