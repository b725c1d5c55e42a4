; A typed store writes four lanes, the missing ones repeating the first. Its insertions are erased.
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.0-compute %s | FileCheck %s --implicit-check-not=insertelement

%Buffer = type target("dx.TypedBuffer", <2 x float>, 1, 0, 0)

; CHECK-LABEL: define void @f(
; CHECK: @dx.op.bufferStore.f32(i32 69, %dx.types.Handle %buffer, i32 1, i32 undef, float %x, float %y, float %x, float %x, i8 15)
; CHECK-NEXT: [[X:%.*]] = extractelement <2 x float> %whole, i32 0
; CHECK-NEXT: [[Y:%.*]] = extractelement <2 x float> %whole, i32 1
; CHECK-NEXT: @dx.op.bufferStore.f32(i32 69, %dx.types.Handle %buffer, i32 2, i32 undef, float [[X]], float [[Y]], float [[X]], float [[X]], i8 15)
define void @f(float %x, float %y, <2 x float> %whole) {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %part = insertelement <2 x float> poison, float %x, i64 0
  %built = insertelement <2 x float> %part, float %y, i64 1
  call void @llvm.dx.resource.store.typedbuffer(%Buffer %buffer, i32 1, <2 x float> %built)
  call void @llvm.dx.resource.store.typedbuffer(%Buffer %buffer, i32 2, <2 x float> %whole)
  ret void
}
