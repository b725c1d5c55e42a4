; The older `dx.Layout` lists its members' offsets, which is not enough for an array.
; RUN: split-file %s %t
; RUN: dxil-opt -S -passes=dxil-cbuffer-access %t/scalars.ll | FileCheck %t/scalars.ll
; RUN: not dxil-opt -S -passes=dxil-cbuffer-access %t/array.ll 2>&1 | FileCheck %t/array.ll

;--- scalars.ll
@Scene.cb = global target("dx.CBuffer", target("dx.Layout", { i32, float }, 36, 0, 32)) poison
@scale = external addrspace(2) global float

; CHECK: @llvm.dx.resource.getpointer.{{.*}}, i32 32)
define float @f() {
  %scale = load float, ptr addrspace(2) @scale
  ret float %scale
}

!hlsl.cbs = !{!0}
!0 = !{ptr @Scene.cb, null, ptr addrspace(2) @scale}

;--- array.ll
; CHECK: error: `dx.Layout` does not say where the parts of an array or struct are
@Scene.cb = global target("dx.CBuffer", target("dx.Layout", { [2 x float] }, 20, 0)) poison

!hlsl.cbs = !{!0}
!0 = !{ptr @Scene.cb, null}
