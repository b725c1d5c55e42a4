; Raw accesses carry a mask and their scalar's alignment. Before shader model 6.2 they use the typed ops.
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.2-compute %s | FileCheck %s
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.1-compute %s | FileCheck %s --check-prefix=OLD

%Bytes = type target("dx.RawBuffer", i8, 1, 0)
%Records = type target("dx.RawBuffer", [8 x float], 1, 0)

; CHECK: %a = call %dx.types.ResRet.i32 @dx.op.rawBufferLoad.i32(i32 139, %dx.types.Handle %bytes, i32 %i, i32 undef, i8 1, i32 4)
; CHECK-NEXT: %b = call %dx.types.ResRet.f32 @dx.op.rawBufferLoad.f32(i32 139, %dx.types.Handle %records, i32 %i, i32 8, i8 7, i32 4)
; CHECK-NEXT: @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle %bytes, i32 %i, i32 undef, i32 5, i32 6, i32 undef, i32 undef, i8 3, i32 4)
; CHECK-NEXT: @dx.op.rawBufferStore.f32(i32 140, %dx.types.Handle %records, i32 %i, i32 4, float %x, float undef, float undef, float undef, i8 1, i32 4)

; OLD: %a = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %bytes, i32 %i, i32 undef)
; OLD-NEXT: %b = call %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32 68, %dx.types.Handle %records, i32 %i, i32 8)
; OLD-NEXT: @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %bytes, i32 %i, i32 undef, i32 5, i32 6, i32 undef, i32 undef, i8 3)
; OLD-NEXT: @dx.op.bufferStore.f32(i32 69, %dx.types.Handle %records, i32 %i, i32 4, float %x, float undef, float undef, float undef, i8 1)
define void @f(i32 %i, float %x) {
  %bytes = call %Bytes @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %records = call %Records @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %a = call { i32, i1 } @llvm.dx.resource.load.rawbuffer(%Bytes %bytes, i32 %i, i32 poison)
  %b = call { <3 x float>, i1 } @llvm.dx.resource.load.rawbuffer(%Records %records, i32 %i, i32 8)
  call void @llvm.dx.resource.store.rawbuffer(%Bytes %bytes, i32 %i, i32 poison, <2 x i32> <i32 5, i32 6>)
  call void @llvm.dx.resource.store.rawbuffer(%Records %records, i32 %i, i32 4, float %x)
  ret void
}
