// A texture of vectors may follow one of scalars, and a writable one has `Load`.
// REQUIRES: clang-23
// RUN: dxil-opt -T cs_6_0 %s -S | FileCheck %s

Texture2D<float> Depth;
Texture2D<float3> Colour;
RWTexture2D<uint> Counts;
RWTexture2D<float2> Result;

// CHECK-COUNT-2: call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %{{.*}}, i32 0,
// CHECK: @dx.op.textureLoad.i32(i32 66, %dx.types.Handle %{{.*}}, i32 {{undef|poison}}, i32 5, i32 6,
// CHECK: @dx.op.textureStore.f32
[numthreads(1, 1, 1)]
void main(uint2 id : SV_DispatchThreadID) {
  Result[id] = Depth[id] * Colour[id].xy + Counts.Load(int2(5, 6));
}
