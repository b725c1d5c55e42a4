; A counter's update becomes op 70 and shows in the annotation. A buffer's size is field 0 of op 72.
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.6-compute %s | FileCheck %s

%Records = type target("dx.RawBuffer", float, 1, 0)

; CHECK: %records_annot = {{.*}} { i32 36876, i32 4 })
; CHECK-NEXT: %old = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %records_annot, i8 -1)
; CHECK-NEXT: [[SIZES:%.*]] = call %dx.types.Dimensions @dx.op.getDimensions(i32 72, %dx.types.Handle %records_annot, i32 undef)
; CHECK-NEXT: [[SIZE:%.*]] = extractvalue %dx.types.Dimensions [[SIZES]], 0
; CHECK-NEXT: ret i32 [[SIZE]]
define i32 @f() {
  %records = call %Records @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %old = call i32 @llvm.dx.resource.updatecounter(%Records %records, i8 -1)
  %size = call i32 @llvm.dx.resource.getdimensions.x(%Records %records)
  ret i32 %size
}
