; An element takes the first place that fits, among those of its interpolation mode, as with DXC.
; RUN: dxil-opt -disable-output -passes='print<dxil-signature>' %s 2>&1 | FileCheck %s --match-full-lines

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK:      Semantic signatures for 'vertex':
; CHECK-NEXT:   Inputs: 2 elements, 2 vectors
; CHECK-NEXT:     0: A rows=1 cols=1 at 0:0 usage=0 dynamic=0
; CHECK-NEXT:     1: B rows=1 cols=2 at 1:0 usage=2 dynamic=0
; CHECK-NEXT:   Outputs: 0 elements, 0 vectors
define void @vertex() "hlsl.shader"="vertex" {
  %b = call float @llvm.dx.load.input(i32 1, i32 0, i8 1, i32 poison)
  %used = fneg float %b
  ret void
}

; CHECK-NEXT: Semantic signatures for 'pixel':
; CHECK-NEXT:   Inputs: 8 elements, 5 vectors
; CHECK-NEXT:     0: A rows=1 cols=1 at 0:0 usage=0 dynamic=0
; CHECK-NEXT:     1: B rows=1 cols=2 at 0:1 usage=6 dynamic=0
; CHECK-NEXT:     2: C rows=1 cols=1 at 1:0 usage=1 dynamic=0
; CHECK-NEXT:     3: SV_ClipDistance rows=1 cols=1 at 2:0 usage=0 dynamic=0
; CHECK-NEXT:     4: D rows=2 cols=1 at 3:0 usage=1 dynamic=1
; CHECK-NEXT:     5: E rows=1 cols=1 at 0:3 usage=0 dynamic=0
; CHECK-NEXT:     6: SV_IsFrontFace rows=1 cols=1 at 1:1 usage=0 dynamic=0
; CHECK-NEXT:     7: SV_SampleIndex rows=1 cols=1 at -1:-1 usage=0 dynamic=0
; CHECK-NEXT:   Outputs: 1 elements, 4 vectors
; CHECK-NEXT:     0: SV_Target rows=1 cols=3 at 3:0 usage=7 dynamic=0
define void @pixel() "hlsl.shader"="pixel" {
  %b = call <2 x float> @llvm.dx.load.input(i32 1, i32 0, i8 0, i32 poison)
  %c = call i32 @llvm.dx.load.input(i32 2, i32 0, i8 0, i32 poison)
  %d = call float @llvm.dx.load.input(i32 4, i32 %c, i8 0, i32 poison)
  call void @llvm.dx.store.output(i32 0, i32 0, i8 0, <2 x float> %b)
  call void @llvm.dx.store.output(i32 0, i32 0, i8 2, float %d)
  ret void
}

!dx.semantic.signatures = !{!0, !1}
!0 = !{ptr @vertex, !{!2, !3}, null}
!1 = !{ptr @pixel, !{!2, !3, !4, !5, !6, !7, !8, !9}, !{!10}}
!2 = !{i32 0, !"A", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!3 = !{i32 1, !"B", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 2, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!4 = !{i32 2, !"C", i32 5, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!5 = !{i32 3, !"SV_CLIPDISTANCE", i32 9, i32 6, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!6 = !{i32 4, !"D", i32 9, i32 0, !{i32 0, i32 1}, i32 0, i32 2, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!7 = !{i32 5, !"E", i32 9, i32 0, !{i32 0}, i32 2, i32 1, i8 1, i32 0, i8 3, i8 0, i8 0, i32 0}
!8 = !{i32 6, !"SV_IsFrontFace", i32 1, i32 13, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!9 = !{i32 7, !"SV_SampleIndex", i32 5, i32 12, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!10 = !{i32 0, !"SV_Target", i32 9, i32 16, !{i32 3}, i32 0, i32 1, i8 3, i32 -1, i8 -1, i8 0, i8 0, i32 0}
