; LLVM's passes move nothing across a barrier, keep a derivative out of a branch, and load a texel
; that was just stored.
; RUN: dxil-opt -S -passes='default<O2>' %s | FileCheck %s --check-prefixes=CHECK,TEXEL --implicit-check-not=fence
; RUN: dxil-opt -S -passes='dxil-guard-optimizer' %s | FileCheck %s --check-prefix=GUARD
; RUN: opt -S -load-pass-plugin=%plugin -passes='require<globals-aa>,function(gvn,instcombine<no-verify-fixpoint>)' %s | FileCheck %s
; RUN: opt -S -load-pass-plugin=%plugin -passes='default<O2>' %s | FileCheck %s --check-prefix=LOWERED

target triple = "dxil-pc-shadermodel6.6-library"

%Texels = type target("dx.TypedBuffer", float, 1, 0, 0)
@shared = internal addrspace(3) global i32 undef

; CHECK-LABEL: @after_barrier(
; CHECK: barrier
; CHECK-NEXT: load i32, ptr addrspace(3) @shared
define i32 @after_barrier(i32 %x) {
  store i32 %x, ptr addrspace(3) @shared
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  %y = load i32, ptr addrspace(3) @shared
  ret i32 %y
}

; CHECK-LABEL: @before_branch(
; CHECK-NEXT: ddx.coarse
define void @before_branch(float %x, i1 %wanted, ptr %to) {
  %slope = call float @llvm.dx.ddx.coarse(float %x)
  br i1 %wanted, label %use, label %done
use:
  store float %slope, ptr %to
  br label %done
done:
  ret void
}

; TEXEL-LABEL: @as_stored(
; TEXEL: load float
; GUARD-LABEL: @as_stored(
; GUARD: store float
; GUARD-NEXT: fence syncscope("singlethread")
; LOWERED-LABEL: @as_stored(
; LOWERED: @dx.op.bufferLoad
define float @as_stored(float %x) {
  %texels = call %Texels @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %at = call ptr @llvm.dx.resource.getpointer(%Texels %texels, i32 0)
  store float %x, ptr %at
  %y = load float, ptr %at
  ret float %y
}
