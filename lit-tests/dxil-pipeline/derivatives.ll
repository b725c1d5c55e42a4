; Validators before 1.8 allow a derivative in an export, but not in a compute shader.
; RUN: sed s/MINOR/7/ %s > %t.old.ll
; RUN: not dxil-opt -mtriple=dxil-pc-shadermodel6.6-compute %t.old.ll -o %t.dxil 2>&1 | FileCheck %s
; RUN: sed 's/"hlsl.shader"="compute"//' %t.old.ll | dxil-opt -mtriple=dxil-pc-shadermodel6.6-library - -o %t.dxil
; RUN: %validate %t.dxil
; RUN: sed s/MINOR/8/ %s | dxil-opt -mtriple=dxil-pc-shadermodel6.6-compute - -o %t.dxil && %validate %t.dxil

%Buffer = type target("dx.RawBuffer", float, 1, 0)

; CHECK: error: validator 1.7 refuses `DerivCoarseX` in a compute function
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="2,2,1" {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer(%Buffer %buffer, i32 0)
  %x = load float, ptr %element
  %slope = call float @llvm.dx.ddx.coarse(float %x)
  store float %slope, ptr %element
  ret void
}

!dx.valver = !{!0}
!0 = !{i32 1, i32 MINOR}
