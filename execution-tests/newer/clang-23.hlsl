// What clang 23 emits and LLVM 22 does not know. clang-23.bc is this file's bitcode:
//
//   clang-23 -cc1 -triple dxil-pc-shadermodel6.6-compute -hlsl-entry main -emit-llvm-bc
//            -disable-llvm-passes -O1 -fno-ident clang-23.hlsl

typedef unsigned int uint;

// With the data layout's `ve`, `pair` follows `first` without padding.
struct Row {
  uint first;
  vector<uint, 2> pair;
};

struct Settings {
  uint scale;
  vector<uint, 2> offsets;
};

ByteAddressBuffer In : register(t0);
ConstantBuffer<Settings> Given : register(b0);
RWStructuredBuffer<Row> Out : register(u0);
groupshared uint seen;

// The argument gets an attribute of LLVM 23.
uint total(Row row) { return row.first + row.pair.x + row.pair.y; }

[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
  seen = 0;
  __builtin_hlsl_all_memory_barrier_with_group_sync();
  uint sum = total(In.Load<Row>(12 * id));
  __builtin_hlsl_interlocked_or(seen, 1u << id);
  __builtin_hlsl_all_memory_barrier_with_group_sync();
  Out[id].first = sum * Given.scale + Given.offsets.y;
  Out[id].pair.x = seen + __builtin_hlsl_wave_prefix_sum(id);
  Out[id].pair.y = __builtin_hlsl_wave_active_ballot(id > 2).x;
}
