; A module flag gets a way of merging that LLVM 3.7 knows.
; RUN: dxil-opt -S -passes=dxil-translate-metadata -mtriple=dxil-pc-shadermodel6.6-library %s | FileCheck %s

; CHECK: !{i32 1, !"equal", i32 5}
; CHECK: !{i32 2, !"greatest", i32 5}
; CHECK: !{i32 2, !"least", i32 5}
!llvm.module.flags = !{!0, !1, !2}
!0 = !{i32 1, !"equal", i32 5}
!1 = !{i32 7, !"greatest", i32 5}
!2 = !{i32 8, !"least", i32 5}
