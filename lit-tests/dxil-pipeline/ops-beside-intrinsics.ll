; An op without an intrinsic takes a cast handle, or the id of an element, in a shader that attributes describe.
; RUN: dxil-opt %s -o %t.dxil && %validate %t.dxil
; RUN: dxil-opt -S %s | FileCheck %s --implicit-check-not='call {{.*}}casthandle'

target triple = "dxil-pc-shadermodel6.7-pixel"

%dx.types.Handle = type { ptr }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }
%Image = type target("dx.Texture", float, 0, 0, 0, 1)
%Sampler = type target("dx.Sampler", 1)

declare float @dx.op.evalCentroid.f32(i32, i32, i32, i8)
declare %dx.types.ResRet.f32 @dx.op.sampleCmpLevel.f32(i32, %dx.types.Handle, %dx.types.Handle,
    float, float, float, float, i32, i32, i32, float, float)

; CHECK-DAG: [[IMAGE:%.*]] = call %dx.types.Handle @dx.op.annotateHandle({{.*}} { i32 1, i32 265 })
; CHECK-DAG: [[SAMPLER:%.*]] = call %dx.types.Handle @dx.op.annotateHandle({{.*}} { i32 32782, i32 0 })
; CHECK: @dx.op.sampleCmpLevel.f32(i32 224, %dx.types.Handle [[IMAGE]], %dx.types.Handle [[SAMPLER]], float %u,
define void @main() "hlsl.shader"="pixel" {
  %image = call %Image @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %sampler = call %Sampler @llvm.dx.resource.handlefromheap(i32 0)
  %t = call %dx.types.Handle @llvm.dx.resource.casthandle(%Image %image)
  %s = call %dx.types.Handle @llvm.dx.resource.casthandle(%Sampler %sampler)
  %u = call float @dx.op.evalCentroid.f32(i32 89, i32 0, i32 0, i8 0)
  %result = call %dx.types.ResRet.f32 @dx.op.sampleCmpLevel.f32(i32 224, %dx.types.Handle %t, %dx.types.Handle %s,
      float %u, float undef, float undef, float undef, i32 0, i32 undef, i32 undef, float 0.5, float 1.0)
  %lit = extractvalue %dx.types.ResRet.f32 %result, 0
  call void @llvm.dx.store.output(i32 0, i32 0, i8 0, float %lit)
  ret void
}

!dx.semantic.signatures = !{!0}
!0 = !{ptr @main, !{!1}, !{!2}}
!1 = !{i32 0, !"U", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!2 = !{i32 0, !"SV_Target", i32 9, i32 16, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
