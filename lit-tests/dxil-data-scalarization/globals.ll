; The vectors in a global become arrays, with their contents. Other globals stay.
; RUN: dxil-opt -S -passes=dxil-data-scalarization -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK-DAG: @plain = internal global [2 x i32] zeroinitializer
; CHECK-DAG: @table.scalarized = internal constant [2 x [3 x i32]] {{\[}}[3 x i32] [i32 1, i32 2, i32 3], [3 x i32] zeroinitializer]
; CHECK-DAG: @shared.scalarized = internal addrspace(3) global [4 x float] undef, align 16
@plain = internal global [2 x i32] zeroinitializer
@table = internal constant [2 x <3 x i32>] [<3 x i32> <i32 1, i32 2, i32 3>, <3 x i32> zeroinitializer]
@shared = internal addrspace(3) global <4 x float> undef

; CHECK: %row = getelementptr inbounds [2 x [3 x i32]], ptr @table.scalarized, i32 0, i32 %i
; CHECK-NEXT: %x = load <3 x i32>, ptr %row
; CHECK-NEXT: store float 1.000000e+00, ptr addrspace(3) @shared.scalarized
define void @f(i32 %i) {
  %row = getelementptr inbounds [2 x <3 x i32>], ptr @table, i32 0, i32 %i
  %x = load <3 x i32>, ptr %row
  store float 1.0, ptr addrspace(3) @shared
  ret void
}
