// Steps doubles to their next representable value without 64-bit integers, and notes which
// threads saw a carry from the low word to the high:
//
//   dxil-opt examples/features.hlsl -T cs_6_6 -o features.dxil

RWBuffer<double2> Values : register(u0);
RWStructuredBuffer<uint> Carries : register(u1);

[numthreads(4, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
  uint2 low, high;
  asuint(Values[thread.x], low, high);

  uint4 next = AddUint64(uint4(low.x, high.x, low.y, high.y), uint4(1, 0, 1, 0));
  Values[thread.x] = asdouble(next.xz, next.yw);

  if (next.y != high.x || next.w != high.y)
    InterlockedOr(Carries[thread.x / 32], 1u << (thread.x % 32));
}
