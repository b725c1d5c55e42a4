; Atomics on Texture2D, Texture2DArray and Texture3D validate, each with all its coordinates.
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.0-compute -Fc %t.ll %s -o %t.dxil && %validate %t.dxil
; RUN: FileCheck %s < %t.ll
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.6-compute -Fc %t.ll %s -o %t.dxil && %validate %t.dxil
; RUN: FileCheck %s < %t.ll
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.6-library -Fc %t.ll %s -o %t.dxil && %validate %t.dxil
; RUN: FileCheck %s < %t.ll

%Image = type target("dx.Texture", i32, 1, 0, 0, 2)
%Images = type target("dx.Texture", i32, 1, 0, 1, 7)
%Volume = type target("dx.Texture", i32, 1, 0, 0, 4)

declare ptr @llvm.dx.resource.getpointer.p0.image(%Image, <2 x i32>)
declare ptr @llvm.dx.resource.getpointer.p0.images(%Images, <3 x i32>)
declare ptr @llvm.dx.resource.getpointer.p0.volume(%Volume, <3 x i32>)

; CHECK: UAV u32 2d U0
; CHECK-NEXT: UAV i32 2darray U1
; CHECK-NEXT: UAV u32 3d U2
; CHECK: @dx.op.atomicBinOp.i32(i32 78, {{[^,]+}}, i32 2, i32 5, i32 6, i32 poison, i32 1)
; CHECK: @dx.op.atomicBinOp.i32(i32 78, {{[^,]+}}, i32 4, i32 5, i32 6, i32 7, i32 1)
; CHECK: @dx.op.atomicCompareExchange.i32(i32 79, {{[^,]+}}, i32 5, i32 6, i32 7, i32 1, i32 2)
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %image = call %Image @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %images = call %Images @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %volume = call %Volume @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %a = call ptr @llvm.dx.resource.getpointer.p0.image(%Image %image, <2 x i32> <i32 5, i32 6>)
  %b = call ptr @llvm.dx.resource.getpointer.p0.images(%Images %images, <3 x i32> <i32 5, i32 6, i32 7>)
  %c = call ptr @llvm.dx.resource.getpointer.p0.volume(%Volume %volume, <3 x i32> <i32 5, i32 6, i32 7>)
  atomicrmw or ptr %a, i32 1 monotonic
  atomicrmw min ptr %b, i32 1 monotonic
  cmpxchg ptr %c, i32 1, i32 2 monotonic monotonic
  ret void
}
