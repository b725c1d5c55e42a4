; A lane read of a type that DXIL lacks moves words, and small fields share one. Others stay.
; RUN: dxil-opt -S -passes=dxil-lane-permutes -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not='call {{.*}}readlane'

; CHECK-LABEL: define void @f(
; CHECK-NEXT: %kept = call <2 x float> @llvm.dx.wave.readlane.v2f32(
; CHECK-COUNT-2: call i32 @llvm.dx.wave.readlane.i32(i32 %{{.*}}, i32 %lane)
define void @f(<2 x float> %floats, { i8, i8, float } %record, i32 %lane) {
  %kept = call <2 x float> @llvm.dx.wave.readlane(<2 x float> %floats, i32 %lane)
  %split = call { i8, i8, float } @llvm.dx.wave.readlane({ i8, i8, float } %record, i32 %lane)
  ret void
}
