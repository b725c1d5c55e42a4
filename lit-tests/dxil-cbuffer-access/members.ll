; Each use of a member becomes a pointer at its offset, past padding and members that are gone.
; RUN: dxil-opt -S -passes=dxil-cbuffer-access -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not='addrspace(2) global' --implicit-check-not=hlsl.cbs

%Layout = type <{ float, i32, target("dx.Padding", 8), <4 x float> }>

@Scene.cb = global target("dx.CBuffer", %Layout) poison
@scale = external addrspace(2) global float
@color = external addrspace(2) global <4 x float>

; CHECK-LABEL: define float @f(
; CHECK-NEXT: [[HANDLE:%.*]] = load target("dx.CBuffer", %Layout), ptr @Scene.cb
; CHECK-NEXT: [[SCALE:%.*]] = call ptr addrspace(2) @llvm.dx.resource.getpointer.{{.*}} [[HANDLE]], i32 0)
; CHECK-NEXT: %scale = load float, ptr addrspace(2) [[SCALE]]
; CHECK-NEXT: [[HANDLE:%.*]] = load target("dx.CBuffer", %Layout), ptr @Scene.cb
; CHECK-NEXT: [[COLOR:%.*]] = call ptr addrspace(2) @llvm.dx.resource.getpointer.{{.*}} [[HANDLE]], i32 16)
; CHECK-NEXT: [[GREEN:%.*]] = getelementptr i8, ptr addrspace(2) [[COLOR]], i32 4
; CHECK-NEXT: %green = load float, ptr addrspace(2) [[GREEN]]
define float @f() {
  %scale = load float, ptr addrspace(2) @scale
  %green = load float, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @color, i32 4)
  ret float %green
}

!hlsl.cbs = !{!0}
!0 = !{ptr @Scene.cb, ptr addrspace(2) @scale, null, ptr addrspace(2) @color}
