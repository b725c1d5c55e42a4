// Keywords that clang does not know reach the resources' records, and a `cbuffer` keeps its name.

// RUN: dxil-opt %s -T cs_6_0 -WX -Fo %t.dxil -Fc %t.ll 2>&1 | %no-messages
// RUN: %validate %t.dxil
// RUN: FileCheck %s < %t.ll

// CHECK-DAG: !"Colors", i32 0, i32 0, i32 1, i32 10, i32 0, [[SNORM:![0-9]+]]}
// CHECK-DAG: [[SNORM]] = !{i32 0, i32 13}
Buffer<snorm float4> Colors : register(t0);

// CHECK-DAG: !"Shared", i32 0, i32 0, i32 1, i32 10, i1 true, i1 false, i1 false, [[UNORM:![0-9]+]]}
// CHECK-DAG: [[UNORM]] = !{i32 0, i32 14}
typedef RWBuffer<unorm float4> Target;
globallycoherent Target Shared : register(u0);

// CHECK-DAG: !"Plain", i32 0, i32 1, i32 1, i32 10, i1 false, i1 false, i1 false, [[FLOAT:![0-9]+]]}
// CHECK-DAG: [[FLOAT]] = !{i32 0, i32 9}
RWBuffer<float4> Plain : register(u1);

// CHECK-DAG: !"Light", i32 0, i32 0, i32 1, i32 4,
struct Light { nointerpolation float gain; };
cbuffer Light : register(b0) { Light light; };

float4 scale(uniform float4 sample) { return sample * light.gain; }

[numthreads(1, 1, 1)]
void main(int2 id : SV_DispatchThreadID) { Plain[id.x] = Shared[id.y] = scale(Colors[id.x]); }
