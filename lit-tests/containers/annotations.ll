; RUN: dxil-opt %s -o %t.dxil && %validate %t.dxil
; RUN: dxil-opt --reflect %t.dxil | tr -d ' \n"' | FileCheck %s
; CHECK: {name:first,type:float2,offset:0,size:8,is_used:false},{name:second,type:uint,lengths:[2],offset:16,size:20,

; RUN: sed 's/i32 3, i32 16/i32 3, i32 0/' %s | not dxil-opt -o %t.dxil 2>&1 | FileCheck %s --check-prefix=PLACE
; RUN: sed 's/i32 3, i32 16/i32 3, i32 8/' %s | not dxil-opt -o %t.dxil 2>&1 | FileCheck %s --check-prefix=PLACE
; RUN: sed 's/i32 3, i32 16/i32 3, i32 32/' %s | not dxil-opt -o %t.dxil 2>&1 | FileCheck %s --check-prefix=PLACE
; PLACE: error: the annotated variables of `Constants` overlap, or lie outside their struct or off a row

; RUN: sed 's/i32 7, i32 5/i32 0, i32 5/' %s | not dxil-opt -o %t.dxil 2>&1 | FileCheck %s --check-prefix=TAG
; TAG: error: `!dx.typeAnnotations` is malformed

target triple = "dxil-pc-shadermodel6.0-compute"

%Constants = type { <2 x float>, [2 x i32] }
@constants = external constant %Constants

define void @main() {
  ret void
}

!dx.resources = !{!0}
!dx.entryPoints = !{!1}
!dx.typeAnnotations = !{!2}
!0 = !{null, null, !{!{i32 0, ptr @constants, !"Constants", i32 0, i32 0, i32 1, i32 36, null}}, null}
!1 = !{ptr @main, !"main", null, !0, !{i32 4, !{i32 1, i32 1, i32 1}}}
!2 = !{i32 0, %Constants undef, !{i32 36, !3, !4}}
!3 = !{i32 6, !"first", i32 3, i32 0, i32 7, i32 9}
!4 = !{i32 6, !"second", i32 3, i32 16, i32 7, i32 5}
