; An object that is always accessed as one type becomes a flat array of it, whatever its GEPs say.
; RUN: dxil-opt -S -passes=dxil-lower-memory -mtriple=dxil-pc-shadermodel6.6-compute %s | FileCheck %s

; CHECK: = internal addrspace(3) global [8 x float] undef
@shared = internal addrspace(3) global [2 x { float, [3 x float] }] undef

; CHECK: [[ROW:%.*]] = {{mul|shl}} i32 %i,
; CHECK-NEXT: [[INDEX:%.*]] = add i32 [[ROW]], 2
; CHECK-NEXT: [[CELL:%.*]] = getelementptr {{.*}}[8 x float], ptr addrspace(3) @shared{{.*}}, i32 0, i32 [[INDEX]]
; CHECK-NEXT: load float, ptr addrspace(3) [[CELL]]
define float @f(i32 %i) {
  %record = getelementptr inbounds [16 x i8], ptr addrspace(3) @shared, i32 %i
  %field = getelementptr i8, ptr addrspace(3) %record, i32 8
  %x = load float, ptr addrspace(3) %field
  ret float %x
}
