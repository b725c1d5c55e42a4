; Text need not declare an intrinsic, also one that LLVM 22 lacks or knows with other operands.
; RUN: dxil-opt -S %s | FileCheck %s

; A call of the wrong type gets the right one, whether LLVM 22 knows the intrinsic or not.
; RUN: sed 's/thread.id(i32 0)/thread.id()/' %s | not dxil-opt -S 2>&1 | FileCheck %s --check-prefix=KNOWN
; KNOWN: error: the input is not valid IR: Intrinsic has too few arguments
; KNOWN: help: `llvm.dx.thread.id` has the type `i32 (i32 axis)`
; RUN: sed 's/lane.at(i32 %%id, i32 1)/lane.at(i32 %%id)/' %s | not dxil-opt -S 2>&1 | FileCheck %s --check-prefix=NEWER
; NEWER: error: `llvm.dx.quad.read.lane.at` has no form `i32 (i32)`
; NEWER: help: `llvm.dx.quad.read.lane.at` has the type `T (T, i32
; RUN: sed 's/lane.at(i32/lane(i32/' %s | not dxil-opt -S 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: error: Unsupported intrinsic llvm.dx.quad.read.lane for DXIL lowering

target triple = "dxil-pc-shadermodel6.6-compute"

%Image = type target("dx.Texture", float, 1, 0, 0, 2)

; CHECK: @dx.op.quadReadLaneAt.i32(
; CHECK: @dx.op.quadReadLaneAt.f32(
; CHECK: @dx.op.barrier(i32 80, i32 10)
; CHECK: @dx.op.textureStore.f32(
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  ; One name serves two types.
  %word = call i32 @llvm.dx.quad.read.lane.at(i32 %id, i32 1)
  %number = uitofp i32 %word to float
  %other = call float @llvm.dx.quad.read.lane.at(float %number, i32 2)
  call void @llvm.dx.all.memory.barrier()
  %image = call %Image @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %texel = call ptr @llvm.dx.resource.getpointer(%Image %image, <2 x i32> zeroinitializer)
  store float %other, ptr %texel
  ret void
}
