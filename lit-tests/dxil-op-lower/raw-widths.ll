; From shader model 6.3 the raw ops move 16-bit and 64-bit numbers as they are. A byte address promises only a word.
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-compute %s | FileCheck %s

%Bytes = type target("dx.RawBuffer", i8, 1, 0)

; CHECK: @dx.op.rawBufferLoad.f16(i32 139, %dx.types.Handle %bytes, i32 0, i32 undef, i8 15, i32 2)
; CHECK: @dx.op.rawBufferLoad.f64(i32 139, %dx.types.Handle %bytes, i32 8, i32 undef, i8 3, i32 4)
; CHECK: @dx.op.rawBufferStore.i64(i32 140, %dx.types.Handle %bytes, i32 0, i32 undef, i64 1, i64 undef, i64 undef, i64 undef, i8 1, i32 4)
define void @f() {
  %bytes = call %Bytes @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %narrow = call { <4 x half>, i1 } @llvm.dx.resource.load.rawbuffer(%Bytes %bytes, i32 0, i32 poison)
  %wide = call { <2 x double>, i1 } @llvm.dx.resource.load.rawbuffer(%Bytes %bytes, i32 8, i32 poison)
  call void @llvm.dx.resource.store.rawbuffer(%Bytes %bytes, i32 0, i32 poison, i64 1)
  ret void
}
