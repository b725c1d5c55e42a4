; Each sample and gather puts its operands where its op has them.
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.0-pixel %s \
; RUN:   | sed 's/%dx.types.Handle //g' | FileCheck %s

%Plane = type target("dx.Texture", float, 0, 0, 0, 2)
%Cube = type target("dx.Texture", float, 0, 0, 0, 5)
%Sampler = type target("dx.Sampler", 0)

define void @f(float %a, float %b) {
  %t = call %Plane @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %cube = call %Cube @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %s = call %Sampler @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %c = call %Sampler @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)

  ; CHECK: @dx.op.sample.f32(i32 60, %t, %s, [[UV:float 1.0+e\+00, float 2.0+e\+00, float undef]], float undef, i32 -8, i32 7, i32 undef, float undef)
  %plain = call float @llvm.dx.resource.sample(%Plane %t, %Sampler %s, <2 x float> <float 1.0, float 2.0>, <2 x i32> <i32 -8, i32 7>)
  ; CHECK: @dx.op.sampleBias.f32(i32 61, %t, %s, [[UV]], float undef, i32 0, i32 0, i32 undef, float %a, float %b)
  %biased = call float @llvm.dx.resource.samplebias.clamp(%Plane %t, %Sampler %s, <2 x float> <float 1.0, float 2.0>, float %a, <2 x i32> zeroinitializer, float %b)
  ; CHECK: @dx.op.sampleBias.f32(i32 61, {{.*}}, float -1.600000e+01, float undef)
  %far = call float @llvm.dx.resource.samplebias(%Plane %t, %Sampler %s, <2 x float> zeroinitializer, float -99.0, <2 x i32> zeroinitializer)
  ; CHECK: @dx.op.sampleLevel.f32(i32 62, %cube, %s, {{.*}}, float undef, i32 undef, i32 undef, i32 undef, float %a)
  %level = call float @llvm.dx.resource.samplelevel(%Cube %cube, %Sampler %s, <3 x float> splat (float 1.0), float %a, <3 x i32> zeroinitializer)
  ; CHECK: @dx.op.sampleGrad.f32(i32 63, %t, %s, {{.*}}, i32 undef, [[UV]], float 3.000000e+00, float 3.000000e+00, float undef, float %a)
  %sloped = call float @llvm.dx.resource.samplegrad.clamp(%Plane %t, %Sampler %s, <2 x float> zeroinitializer, <2 x float> <float 1.0, float 2.0>, <2 x float> splat (float 3.0), <2 x i32> zeroinitializer, float %a)
  ; CHECK: @dx.op.sampleCmp.f32(i32 64, %t, %c, {{.*}}, i32 undef, float %a, float %b)
  %compared = call float @llvm.dx.resource.samplecmp.clamp(%Plane %t, %Sampler %c, <2 x float> zeroinitializer, float %a, <2 x i32> zeroinitializer, float %b)
  ; CHECK: @dx.op.sampleCmpLevelZero.f32(i32 65, %t, %c, {{.*}}, i32 undef, float %a)
  %first = call float @llvm.dx.resource.samplecmplevelzero(%Plane %t, %Sampler %c, <2 x float> zeroinitializer, float %a, <2 x i32> zeroinitializer)
  ; CHECK: @dx.op.textureGather.f32(i32 73, %t, %s, [[UV]], float undef, i32 -32, i32 31, i32 2)
  %four = call <4 x float> @llvm.dx.resource.gather(%Plane %t, %Sampler %s, <2 x float> <float 1.0, float 2.0>, i32 2, <2 x i32> <i32 -32, i32 31>)
  ; CHECK: @dx.op.textureGatherCmp.f32(i32 74, %t, %c, {{.*}}, i32 0, i32 0, i32 1, float %a)
  %passed = call <4 x float> @llvm.dx.resource.gather.cmp(%Plane %t, %Sampler %c, <2 x float> zeroinitializer, float %a, i32 1, <2 x i32> zeroinitializer)
  ; CHECK: @dx.op.calculateLOD.f32(i32 81, %t, %s, [[UV]], i1 true)
  ; CHECK: @dx.op.calculateLOD.f32(i32 81, %t, %s, [[UV]], i1 false)
  %clamped = call float @llvm.dx.resource.calculate.lod(%Plane %t, %Sampler %s, <2 x float> <float 1.0, float 2.0>)
  %free = call float @llvm.dx.resource.calculate.lod.unclamped(%Plane %t, %Sampler %s, <2 x float> <float 1.0, float 2.0>)
  ret void
}
