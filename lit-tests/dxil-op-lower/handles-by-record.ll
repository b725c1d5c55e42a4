; Before shader model 6.6 a handle names its class and record, and its index counts from register 0.
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.5-compute %s | FileCheck %s --implicit-check-not=casthandle

%Texels = type target("dx.TypedBuffer", float, 0, 0, 0)
%Bytes = type target("dx.RawBuffer", i8, 1, 0)
%Constants = type target("dx.CBuffer", <{ float }>)

; CHECK-LABEL: define void @f(
; CHECK-NEXT: %late = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 1, i32 6, i1 false)
; CHECK-NEXT: %early = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 %i, i1 false)
; CHECK-NEXT: [[INDEX:%.*]] = add i32 %i, 3
; CHECK-NEXT: %bytes = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 [[INDEX]], i1 false)
; CHECK-NEXT: %constants = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 2, i1 false)
; CHECK-NEXT: ret void
define void @f(i32 %i) {
  %late = call %Texels @llvm.dx.resource.handlefrombinding(i32 1, i32 4, i32 8, i32 2, ptr null)
  %early = call %Texels @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 4, i32 %i, ptr null)
  %bytes = call %Bytes @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 -1, i32 %i, ptr null)
  %constants = call %Constants @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  ret void
}
