; An atomic on a texture has one coordinate for each dimension, and one for an array's layer.
; RUN: dxil-opt -S -dxil-resource-access -dxil-op-lower -mtriple=dxil-pc-shadermodel6.0-compute %s | FileCheck %s

%Line = type target("dx.Texture", i32, 1, 0, 0, 1)
%Image = type target("dx.Texture", i32, 1, 0, 0, 2)
%Volume = type target("dx.Texture", i32, 1, 0, 0, 4)
%Lines = type target("dx.Texture", i32, 1, 0, 0, 6)
%Images = type target("dx.Texture", i32, 1, 0, 0, 7)

declare ptr @llvm.dx.resource.getpointer.p0.image(%Image, <2 x i32>)
declare ptr @llvm.dx.resource.getpointer.p0.volume(%Volume, <3 x i32>)
declare ptr @llvm.dx.resource.getpointer.p0.lines(%Lines, <2 x i32>)
declare ptr @llvm.dx.resource.getpointer.p0.images(%Images, <3 x i32>)

define void @f() {
; CHECK: @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %line, i32 2, i32 5, i32 poison, i32 poison, i32 1)
  %line = call %Line @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %a = call ptr @llvm.dx.resource.getpointer(%Line %line, i32 5)
  atomicrmw or ptr %a, i32 1 monotonic

; CHECK: @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %image, i32 2, i32 5, i32 6, i32 poison, i32 1)
  %image = call %Image @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %b = call ptr @llvm.dx.resource.getpointer.p0.image(%Image %image, <2 x i32> <i32 5, i32 6>)
  atomicrmw or ptr %b, i32 1 monotonic

; CHECK: @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %volume, i32 2, i32 5, i32 6, i32 7, i32 1)
  %volume = call %Volume @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %c = call ptr @llvm.dx.resource.getpointer.p0.volume(%Volume %volume, <3 x i32> <i32 5, i32 6, i32 7>)
  atomicrmw or ptr %c, i32 1 monotonic

; CHECK: @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %lines, i32 2, i32 5, i32 6, i32 poison, i32 1)
  %lines = call %Lines @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr null)
  %d = call ptr @llvm.dx.resource.getpointer.p0.lines(%Lines %lines, <2 x i32> <i32 5, i32 6>)
  atomicrmw or ptr %d, i32 1 monotonic

; CHECK: @dx.op.atomicCompareExchange.i32(i32 79, %dx.types.Handle %images, i32 5, i32 6, i32 7, i32 1, i32 2)
  %images = call %Images @llvm.dx.resource.handlefrombinding(i32 0, i32 4, i32 1, i32 0, ptr null)
  %e = call ptr @llvm.dx.resource.getpointer.p0.images(%Images %images, <3 x i32> <i32 5, i32 6, i32 7>)
  cmpxchg ptr %e, i32 1, i32 2 monotonic monotonic
  ret void
}
