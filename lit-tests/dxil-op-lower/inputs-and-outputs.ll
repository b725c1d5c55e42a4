; An input or output becomes an op for each column that is used, which counts from the element's start.
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.0-pixel %s | FileCheck %s

define void @main() "hlsl.shader"="pixel" {
  ; CHECK: [[ROW:%.*]] = call i32 @dx.op.sampleIndex.i32(i32 90)
  %sample = call i32 @llvm.dx.load.input(i32 2, i32 0, i8 0, i32 poison)

  ; CHECK-NEXT: [[Z:%.*]] = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 [[ROW]], i8 2, i32 undef)
  %yz = call <2 x float> @llvm.dx.load.input(i32 1, i32 %sample, i8 1, i32 poison)
  %z = extractelement <2 x float> %yz, i32 1

  ; Each row of an array of targets is an element, so the later outputs move up.
  ; CHECK-NEXT: @dx.op.storeOutput.f32(i32 5, i32 1, i32 0, i8 0, float 1.000000e+00)
  ; CHECK-NEXT: @dx.op.storeOutput.f32(i32 5, i32 1, i32 0, i8 1, float 2.000000e+00)
  ; CHECK-NEXT: @dx.op.storeOutput.f32(i32 5, i32 2, i32 0, i8 0, float [[Z]])
  call void @llvm.dx.store.output(i32 0, i32 1, i8 0, <2 x float> <float 1.0, float 2.0>)
  call void @llvm.dx.store.output(i32 1, i32 0, i8 0, float %z)

  ; CHECK-NEXT: switch i32 [[ROW]]
  ; CHECK-DAG: @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float [[Z]])
  ; CHECK-DAG: @dx.op.storeOutput.f32(i32 5, i32 1, i32 0, i8 1, float [[Z]])
  call void @llvm.dx.store.output(i32 0, i32 %sample, i8 1, float %z)
  ret void
}

!dx.semantic.signatures = !{!0}
!0 = !{ptr @main, !{!1, !2, !3}, !{!4, !5}}
!1 = !{i32 0, !"A", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!2 = !{i32 1, !"B", i32 9, i32 0, !{i32 0, i32 1}, i32 0, i32 2, i8 3, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!3 = !{i32 2, !"SV_SampleIndex", i32 5, i32 12, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!4 = !{i32 0, !"SV_Target", i32 9, i32 16, !{i32 0, i32 1}, i32 0, i32 2, i8 2, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!5 = !{i32 1, !"SV_Depth", i32 9, i32 17, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
