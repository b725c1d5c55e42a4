// Blurs an image: each texel becomes the mean of four bilinear samples around it.
//
//   dxil-opt examples/blur.hlsl -T cs_6_0 -o blur.dxil

Texture2D<float4> Sharp : register(t0);
SamplerState Linear : register(s0);
RWTexture2D<unorm float4> Blurred : register(u0);

[numthreads(8, 8, 1)]
void main(uint2 texel : SV_DispatchThreadID) {
  uint width, height;
  Sharp.GetDimensions(width, height);
  float2 corner = float2(texel) / float2(width, height);
  float4 sum = 0;
  for (int i = 0; i < 4; i++)
    sum += Sharp.SampleLevel(Linear, corner, 0, int2(i & 1, i >> 1));
  Blurred[texel] = sum / 4;
}
