; A nested array gets one dimension, with its contents in order. A flat one stays.
; RUN: dxil-opt -S -passes=dxil-flatten-arrays -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK-DAG: @flat = internal global [2 x i32] zeroinitializer
; CHECK-DAG: @table.1dim = internal constant [6 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6]
@flat = internal global [2 x i32] zeroinitializer
@table = internal constant [2 x [3 x i32]] [[3 x i32] [i32 1, i32 2, i32 3], [3 x i32] [i32 4, i32 5, i32 6]]

; CHECK: %local.1dim = alloca [4 x i32]
; CHECK: [[ROW:%.*]] = mul i32 %i, 3
; CHECK-NEXT: [[INDEX:%.*]] = add i32 [[ROW]], 2
; CHECK-NEXT: [[CELL:%.*]] = getelementptr {{.*}}[6 x i32], ptr @table.1dim, i32 0, i32 [[INDEX]]
; CHECK-NEXT: [[X:%.*]] = load i32, ptr [[CELL]]
; CHECK-NEXT: [[LAST:%.*]] = getelementptr {{.*}}[4 x i32], ptr %local.1dim, i32 0, i32 3
; CHECK-NEXT: store i32 [[X]], ptr [[LAST]]
define void @f(i32 %i) {
  %local = alloca [2 x [2 x i32]]
  %cell = getelementptr [2 x [3 x i32]], ptr @table, i32 0, i32 %i, i32 2
  %x = load i32, ptr %cell
  %last = getelementptr [2 x [2 x i32]], ptr %local, i32 0, i32 1, i32 1
  store i32 %x, ptr %last
  ret void
}
