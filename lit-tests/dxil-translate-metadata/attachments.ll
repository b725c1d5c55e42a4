; A branch hint is renamed. A range and a loop that says how to unroll stay, and the rest is dropped.
; RUN: dxil-opt -S -passes=dxil-translate-metadata -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK: %x = load i32, ptr %p, align 4, !range !{{[0-9]+$}}
; CHECK-NEXT: br i1 %c, label %unrolled, label %plain, !dx.controlflow.hints [[HINT:![0-9]+]]{{$}}
; CHECK: br i1 %c, label %unrolled, label %plain, !llvm.loop
; CHECK: br label %plain{{$}}
; CHECK: [[HINT]] = !{!"dx.controlflow.hints", i32 2}
define void @f(ptr %p, i1 %c) {
  %x = load i32, ptr %p, !range !{i32 0, i32 2}, !noundef !{}
  br i1 %c, label %unrolled, label %plain, !hlsl.controlflow.hint !0
unrolled:
  br i1 %c, label %unrolled, label %plain, !llvm.loop !1
plain:
  br label %plain, !llvm.loop !2
}

!0 = !{!"hlsl.controlflow.hint", i32 2}
!1 = distinct !{!1, !{!"llvm.loop.unroll.count", i32 4}}
!2 = distinct !{!2, !{!"llvm.loop.mustprogress"}}
