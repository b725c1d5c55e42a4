; Halves a texture's size, with a sample between each four of its texels:
;
;   dxil-opt examples/front-ends/texture.ll -o texture.dxil

target triple = "dxil-pc-shadermodel6.0-compute"

; Texture2D<float4> Large : register(t0)
%Large = type target("dx.Texture", <4 x float>, 0, 0, 0, 2)
; RWTexture2D<float4> Small : register(u0)
%Small = type target("dx.Texture", <4 x float>, 1, 0, 0, 2)
; SamplerState Linear : register(s0)
%Sampler = type target("dx.Sampler", 0)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,8,1" {
  %large = call %Large @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %small = call %Small @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %linear = call %Sampler @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %x = call i32 @llvm.dx.thread.id(i32 0)
  %y = call i32 @llvm.dx.thread.id(i32 1)
  %with.x = insertelement <2 x i32> poison, i32 %x, i32 0
  %place = insertelement <2 x i32> %with.x, i32 %y, i32 1

  %size = call <2 x i32> @llvm.dx.resource.getdimensions.xy(%Small %small)
  %extent = uitofp <2 x i32> %size to <2 x float>
  %corner = uitofp <2 x i32> %place to <2 x float>
  %centre = fadd <2 x float> %corner, splat (float 0.5)
  %uv = fdiv <2 x float> %centre, %extent
  %colour = call <4 x float> @llvm.dx.resource.samplelevel(
      %Large %large, %Sampler %linear, <2 x float> %uv, float 0.0, <2 x i32> zeroinitializer)

  %texel = call ptr @llvm.dx.resource.getpointer(%Small %small, <2 x i32> %place)
  store <4 x float> %colour, ptr %texel
  ret void
}
