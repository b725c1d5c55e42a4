; From shader model 6.6 a handle is made from its binding, and then annotated.
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.6-compute %s | FileCheck %s --implicit-check-not=casthandle

%Texels = type target("dx.TypedBuffer", <2 x i32>, 1, 0, 1)
%Bytes = type target("dx.RawBuffer", i8, 0, 0)
%Records = type target("dx.RawBuffer", { float, i32, i32 }, 0, 0)
%Constants = type target("dx.CBuffer", <{ float, i32 }>)

; CHECK-LABEL: define void @f(
; CHECK-NEXT: %texels = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 4, i32 11, i32 1, i8 1 }, i32 6, i1 false)
; CHECK-NEXT: %texels_annot = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %texels, %dx.types.ResourceProperties { i32 4106, i32 516 })
; CHECK-NEXT: [[INDEX:%.*]] = add i32 %i, 3
; CHECK-NEXT: %bytes = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 3, i32 -1, i32 0, i8 0 }, i32 [[INDEX]], i1 false)
; CHECK-NEXT: %bytes_annot = {{.*}} { i32 11, i32 0 })
; CHECK-NEXT: %records = {{.*}} { i32 0, i32 -1, i32 2, i8 0 }, i32 %i, i1 false)
; CHECK-NEXT: %records_annot = {{.*}} { i32 524, i32 12 })
; CHECK-NEXT: %constants = {{.*}} { i32 2, i32 2, i32 0, i8 2 }, i32 2, i1 false)
; CHECK-NEXT: %constants_annot = {{.*}} { i32 13, i32 8 })
; CHECK-NEXT: ret void
define void @f(i32 %i) {
  %texels = call %Texels @llvm.dx.resource.handlefrombinding(i32 1, i32 4, i32 8, i32 2, ptr null)
  %bytes = call %Bytes @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 -1, i32 %i, ptr null)
  ; LLVM 23 writes an unbounded count as 0.
  %records = call %Records @llvm.dx.resource.handlefrombinding(i32 2, i32 0, i32 0, i32 %i, ptr null)
  %constants = call %Constants @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  ret void
}
