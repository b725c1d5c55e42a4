; The atomic intrinsics become ops 78 and 79, also in their early form with two coordinates.
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.0-compute %s | FileCheck %s

%Records = type target("dx.RawBuffer", { i32, i32 }, 1, 0)
%Volume = type target("dx.Texture", i32, 1, 0, 0, 4)

declare i32 @llvm.dx.resource.atomic.binop.i32(%Volume, i32, i32, i32, i32, i32)
declare i32 @llvm.dx.resource.atomic.compare.exchange.i32(%Records, i32, i32, i32, i32)

; CHECK: %or = call i32 @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %volume, i32 2, i32 %x, i32 %y, i32 %z, i32 7)
; CHECK-NEXT: %old = call i32 @dx.op.atomicCompareExchange.i32(i32 79, %dx.types.Handle %records, i32 %x, i32 4, i32 poison, i32 8, i32 9)
define void @f(i32 %x, i32 %y, i32 %z) {
  %volume = call %Volume @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %records = call %Records @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %or = call i32 @llvm.dx.resource.atomic.binop.i32(%Volume %volume, i32 2, i32 %x, i32 %y, i32 %z, i32 7)
  %old = call i32 @llvm.dx.resource.atomic.compare.exchange.i32(%Records %records, i32 %x, i32 4, i32 8, i32 9)
  ret void
}
