; An atomic on a structured buffer has an element and a byte offset. Other buffers have one coordinate.
; RUN: dxil-opt -S -dxil-resource-access -dxil-op-lower -mtriple=dxil-pc-shadermodel6.6-compute %s | FileCheck %s

%Typed = type target("dx.TypedBuffer", i32, 1, 0, 0)
%Bytes = type target("dx.RawBuffer", i8, 1, 0)
%Records = type target("dx.RawBuffer", { i32, i32, i64 }, 1, 0)

; CHECK-LABEL: define i32 @typed(
; CHECK: [[OLD:%.*]] = call i32 @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %buffer_annot, i32 2, i32 %i, i32 poison, i32 poison, i32 %x)
; CHECK-NEXT: ret i32 [[OLD]]
define i32 @typed(i32 %i, i32 %x) {
  %buffer = call %Typed @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer(%Typed %buffer, i32 %i)
  %old = atomicrmw or ptr %element, i32 %x monotonic
  ret i32 %old
}

; CHECK-LABEL: define void @bytes(
; CHECK: [[ADDRESS:%.*]] = add i32 %i, 8
; CHECK-NEXT: @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %buffer_annot, i32 2, i32 [[ADDRESS]], i32 poison, i32 poison, i32 %x)
define void @bytes(i32 %i, i32 %x) {
  %buffer = call %Bytes @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %start = call ptr @llvm.dx.resource.getpointer(%Bytes %buffer, i32 %i)
  %word = getelementptr i8, ptr %start, i32 8
  %old = atomicrmw or ptr %word, i32 %x monotonic
  ret void
}

; CHECK-LABEL: define void @structured(
; CHECK: @dx.op.atomicBinOp.i64(i32 78, %dx.types.Handle %buffer_annot, i32 2, i32 %i, i32 8, i32 poison, i64 %x)
define void @structured(i32 %i, i64 %x) {
  %buffer = call %Records @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %record = call ptr @llvm.dx.resource.getpointer(%Records %buffer, i32 %i)
  %field = getelementptr { i32, i32, i64 }, ptr %record, i32 0, i32 2
  %old = atomicrmw or ptr %field, i64 %x monotonic
  ret void
}
