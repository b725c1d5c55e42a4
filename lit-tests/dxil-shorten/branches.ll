; A branch that only chooses a value becomes a select, unless it has a hint.
; RUN: dxil-opt -S -passes=dxil-shorten -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK-LABEL: define i32 @diamond(
; CHECK-SAME: i1 [[C:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:   [[V1:%.*]] = select i1 [[C]], i32 [[X]], i32 [[Y]]{{$}}
; CHECK-NEXT:   br label %[[JOIN:.*]]
; CHECK-EMPTY:
; CHECK-NEXT: [[JOIN]]:
; CHECK-NEXT:   ret i32 [[V1]]{{$}}
; CHECK-NEXT: }
define i32 @diamond(i1 %c, i32 %x, i32 %y) {
  br i1 %c, label %yes, label %no
yes:
  br label %join
no:
  br label %join
join:
  %chosen = phi i32 [ %y, %no ], [ %x, %yes ]
  ret i32 %chosen
}

; CHECK-LABEL: define i32 @triangle(
; CHECK-SAME: i1 [[C:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT: [[ENTRY:.*]]:
; CHECK-NEXT:   [[V0:%.*]] = select i1 [[C]], i32 [[X]], i32 [[Y]]{{$}}
; CHECK-NEXT:   br label %[[JOIN:.*]]
; CHECK-EMPTY:
; CHECK-NEXT: [[JOIN]]:
; CHECK-NEXT:   ret i32 [[V0]]{{$}}
; CHECK-NEXT: }
define i32 @triangle(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %no
no:
  br label %join
join:
  %chosen = phi i32 [ %x, %entry ], [ %y, %no ]
  ret i32 %chosen
}

; CHECK-LABEL: define i32 @hinted(
; CHECK-SAME: i1 [[C:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT: [[ENTRY:.*]]:
; CHECK-NEXT:   br i1 [[C]], label %[[JOIN:.*]], label %[[NO:.*]], !hlsl.controlflow.hint !{{[0-9]+}}
; CHECK-EMPTY:
; CHECK-NEXT: [[NO]]:
; CHECK-NEXT:   br label %[[JOIN]]{{$}}
; CHECK-EMPTY:
; CHECK-NEXT: [[JOIN]]:
; CHECK-NEXT:   [[CHOSEN:%.*]] = phi i32 [ [[X]], %[[ENTRY]] ], [ [[Y]], %[[NO]] ]
; CHECK-NEXT:   ret i32 [[CHOSEN]]{{$}}
; CHECK-NEXT: }
define i32 @hinted(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %no, !hlsl.controlflow.hint !0
no:
  br label %join
join:
  %chosen = phi i32 [ %x, %entry ], [ %y, %no ]
  ret i32 %chosen
}

!0 = !{!"hlsl.controlflow.hint", i32 1}
