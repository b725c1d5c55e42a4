; A jump out of two loops leaves one at a time, and its value comes along.
; RUN: dxil-opt -S -passes=dxil-untangle-control-flow -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK-LABEL: define i32 @search(
; CHECK-SAME: i32 [[WANTED:%.*]]) {
; CHECK-NEXT: [[ENTRY:.*]]:
; CHECK-NEXT:   br label %[[ROWS:.*]]
; CHECK-EMPTY:
; CHECK-NEXT: [[V0:.*]]:
; CHECK-NEXT:   br label %[[V2:.*]]
; CHECK-EMPTY:
; CHECK-NEXT: [[V1:.*]]:
; CHECK-NEXT:   br label %[[V2]]{{$}}
; CHECK-EMPTY:
; CHECK-NEXT: [[V2]]:
; CHECK-NEXT:   [[V3:%.*]] = phi i32 [ [[V13:%.*]], %[[V12:.*]] ], [ 1, %[[V0]] ], [ 5, %[[V1]] ]
; CHECK-NEXT:   [[V4:%.*]] = phi i32 [ [[V10:%.*]], %[[V12]] ], [ [[NEXT_ROW:%.*]], %[[V0]] ], [ -1, %[[V1]] ]
; CHECK-NEXT:   [[V5:%.*]] = icmp eq i32 [[V3]], 1{{$}}
; CHECK-NEXT:   br i1 [[V5]], label %[[ROWS]], label %[[DONE:.*]]
; CHECK-EMPTY:
; CHECK-NEXT: [[ROWS]]:
; CHECK-NEXT:   [[ROW:%.*]] = phi i32 [ 0, %[[ENTRY]] ], [ [[V4]], %[[V2]] ]
; CHECK-NEXT:   br label %[[COLUMNS:.*]]
; CHECK-EMPTY:
; CHECK-NEXT: [[V6:.*]]:
; CHECK-NEXT:   br label %[[V8:.*]]
; CHECK-EMPTY:
; CHECK-NEXT: [[V7:.*]]:
; CHECK-NEXT:   br label %[[V8]]{{$}}
; CHECK-EMPTY:
; CHECK-NEXT: [[V8]]:
; CHECK-NEXT:   [[V9:%.*]] = phi i32 [ 5, %[[COLUMNS]] ], [ 2, %[[V6]] ], [ 4, %[[V7]] ]
; CHECK-NEXT:   [[V10]] = phi i32 [ [[ROW]], %[[COLUMNS]] ], [ [[NEXT_COLUMN:%.*]], %[[V6]] ], [ poison, %[[V7]] ]
; CHECK-NEXT:   [[V11:%.*]] = icmp eq i32 [[V9]], 2{{$}}
; CHECK-NEXT:   br i1 [[V11]], label %[[COLUMNS]], label %[[V12]]{{$}}
; CHECK-EMPTY:
; CHECK-NEXT: [[COLUMNS]]:
; CHECK-NEXT:   [[COLUMN:%.*]] = phi i32 [ 0, %[[ROWS]] ], [ [[V10]], %[[V8]] ]
; CHECK-NEXT:   [[PRODUCT:%.*]] = mul i32 [[ROW]], [[COLUMN]]{{$}}
; CHECK-NEXT:   [[IS_FOUND:%.*]] = icmp eq i32 [[PRODUCT]], [[WANTED]]{{$}}
; CHECK-NEXT:   br i1 [[IS_FOUND]], label %[[V8]], label %[[MISSED:.*]]
; CHECK-EMPTY:
; CHECK-NEXT: [[MISSED]]:
; CHECK-NEXT:   [[NEXT_COLUMN]] = add i32 [[COLUMN]], 1{{$}}
; CHECK-NEXT:   [[MORE_COLUMNS:%.*]] = icmp ult i32 [[NEXT_COLUMN]], 9{{$}}
; CHECK-NEXT:   br i1 [[MORE_COLUMNS]], label %[[V6]], label %[[V7]]{{$}}
; CHECK-EMPTY:
; CHECK-NEXT: [[V12]]:
; CHECK-NEXT:   [[V13]] = phi i32 [ [[V9]], %[[V8]] ]
; CHECK-NEXT:   [[V14:%.*]] = icmp eq i32 [[V13]], 4{{$}}
; CHECK-NEXT:   br i1 [[V14]], label %[[ROW_DONE:.*]], label %[[V2]]{{$}}
; CHECK-EMPTY:
; CHECK-NEXT: [[ROW_DONE]]:
; CHECK-NEXT:   [[NEXT_ROW]] = add i32 [[ROW]], 1{{$}}
; CHECK-NEXT:   [[MORE_ROWS:%.*]] = icmp ult i32 [[NEXT_ROW]], 9{{$}}
; CHECK-NEXT:   br i1 [[MORE_ROWS]], label %[[V0]], label %[[V1]]{{$}}
; CHECK-EMPTY:
; CHECK-NEXT: [[DONE]]:
; CHECK-NEXT:   [[RESULT:%.*]] = phi i32 [ [[V4]], %[[V2]] ]
; CHECK-NEXT:   ret i32 [[RESULT]]{{$}}
; CHECK-NEXT: }
define i32 @search(i32 %wanted) {
entry:
  br label %rows
rows:
  %row = phi i32 [ 0, %entry ], [ %next.row, %row.done ]
  br label %columns
columns:
  %column = phi i32 [ 0, %rows ], [ %next.column, %missed ]
  %product = mul i32 %row, %column
  %is.found = icmp eq i32 %product, %wanted
  br i1 %is.found, label %done, label %missed
missed:
  %next.column = add i32 %column, 1
  %more.columns = icmp ult i32 %next.column, 9
  br i1 %more.columns, label %columns, label %row.done
row.done:
  %next.row = add i32 %row, 1
  %more.rows = icmp ult i32 %next.row, 9
  br i1 %more.rows, label %rows, label %done
done:
  %result = phi i32 [ %row, %columns ], [ -1, %row.done ]
  ret i32 %result
}
