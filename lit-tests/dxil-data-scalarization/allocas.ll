; The vectors in an alloca become arrays.
; RUN: dxil-opt -S -passes=dxil-data-scalarization -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK: %local.scalarized = alloca [2 x [4 x float]], align 16
; CHECK-NEXT: %lane = getelementptr [2 x [4 x float]], ptr %local.scalarized, i32 0, i32 1, i32 %i
define void @f(i32 %i) {
  %local = alloca [2 x <4 x float>]
  %lane = getelementptr [2 x <4 x float>], ptr %local, i32 0, i32 1, i32 %i
  ret void
}
