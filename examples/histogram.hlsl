// Counts bytes in groupshared memory, then adds each group's counts to a buffer:
//
//   dxil-opt examples/histogram.hlsl -T cs_6_0 -E count -o histogram.dxil

StructuredBuffer<uint> Words : register(t0);
RWStructuredBuffer<uint> Counts : register(u0);

groupshared uint groupCounts[256];

[numthreads(256, 1, 1)]
void count(uint3 thread : SV_DispatchThreadID, uint bin : SV_GroupIndex) {
  groupCounts[bin] = 0;
  GroupMemoryBarrierWithGroupSync();

  uint word = Words[thread.x];
  for (uint shift = 0; shift < 32; shift += 8)
    InterlockedAdd(groupCounts[word >> shift & 255], 1);
  GroupMemoryBarrierWithGroupSync();

  InterlockedAdd(Counts[bin], groupCounts[bin]);
}
