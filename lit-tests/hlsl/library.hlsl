// The library's functions for which clang 22 has no builtin.

// RUN: dxil-opt %s -T cs_6_6 -O1 -Fo %t.dxil -Fc %t.ll 2>&1 | %no-messages
// RUN: %validate %t.dxil
// RUN: FileCheck %s < %t.ll
// RUN: dxil-opt %s -T cs_6_6 -enable-16bit-types -o %t.dxil
// RUN: %validate %t.dxil

RWBuffer<float4> Reals;
RWBuffer<uint> Words;

// clang's optimizer works these out.
void known_values() {
  float2x3 m = float2x3(1, 2, 3, 4, 5, 6);
  float2x2 square = mul(m, transpose(m));
  // CHECK: float 3.210000e+02, float 6.540000e+02, float 3.200000e+01, float 5.400000e+01
  Reals[0] = float4(mul(m, float3(1, 10, 100)), square[0][1], determinant(square));
  // CHECK: float 4.100000e+01, float 5.200000e+01, float 6.300000e+01, float 2.200000e+01
  Reals[1] = float4(mul(float2(1, 10), m), mul(mul(2.0, float2(1, 2)), float2(3, 4)));

  float whole, power;
  float part = modf(-2.25, whole), fraction = frexp(12.0, power);
  // CHECK: float -2.500000e-01, float -2.000000e+00, float 7.500000e-01, float 4.000000e+00
  Reals[2] = float4(part, whole, fraction, power);
  // CHECK: float -3.060000e+02, float 3.000000e+01,
  Reals[3] = float4(determinant(float3x3(6, 1, 1, 4, -2, 5, 2, 8, 7)),
                    determinant(float4x4(1, 0, 2, -1, 3, 0, 0, 5, 2, 1, 4, -3, 1, 0, 5, 0)), 0, 0);
}

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
  known_values();
  // CHECK: @dx.op.barrier(i32 80, i32 8)
  // CHECK: @dx.op.barrier(i32 80, i32 2)
  // CHECK: @dx.op.barrier(i32 80, i32 3)
  // CHECK: @dx.op.barrier(i32 80, i32 10)
  // CHECK: @dx.op.barrier(i32 80, i32 11)
  GroupMemoryBarrier();
  DeviceMemoryBarrier();
  DeviceMemoryBarrierWithGroupSync();
  AllMemoryBarrier();
  AllMemoryBarrierWithGroupSync();

  // CHECK-DAG: @dx.op.wavePrefixOp.i32(i32 121, i32 %{{.+}}, i8 0, i8 1)
  // CHECK-DAG: @dx.op.wavePrefixOp.i32(i32 121, i32 %{{.+}}, i8 1, i8 0)
  // CHECK-DAG: @dx.op.waveActiveOp.i32(i32 119, i32 %{{.+}}, i8 1, i8 1)
  // CHECK-DAG: @dx.op.wavePrefixOp(i32 136,
  Words[0] = WavePrefixSum(i) + (uint)WavePrefixProduct((int)i) + WaveActiveProduct(i) + WavePrefixCountBits(i > 2);
  // CHECK-DAG: @dx.op.waveActiveBit.i32(i32 120, i32 %{{.+}}, i8 0)
  // CHECK-DAG: @dx.op.waveActiveBit.i32(i32 120, i32 %{{.+}}, i8 1)
  // CHECK-DAG: @dx.op.waveActiveBit.i32(i32 120, i32 %{{.+}}, i8 2)
  Words[1] = WaveActiveBitAnd(i) + WaveActiveBitOr(i) + WaveActiveBitXor(i);
  // CHECK-DAG: @dx.op.waveReadLaneFirst.f32(i32 118,
  // CHECK-DAG: @dx.op.quadOp.f32(i32 123, float %{{.+}}, i8 0)
  // CHECK-DAG: @dx.op.quadOp.f32(i32 123, float %{{.+}}, i8 1)
  // CHECK-DAG: @dx.op.quadOp.f32(i32 123, float %{{.+}}, i8 2)
  // CHECK-DAG: @dx.op.quadReadLaneAt.f32(i32 122, float %{{.+}}, i32 3)
  half4 x = (half4)Reals[i];
  Reals[4] = WaveReadLaneFirst(x) + QuadReadAcrossX(x) + QuadReadAcrossY(x) + QuadReadAcrossDiagonal(x) + QuadReadLaneAt(x, 3);
  // CHECK-DAG: @dx.op.waveActiveAllEqual.f32(i32 115,
  // CHECK-DAG: @dx.op.isSpecialFloat.f32(i32 10,
  // CHECK-DAG: @dx.op.legacyF32ToF16(i32 130,
  Words[2] = all(and(WaveActiveAllEqual(x), isfinite(x))) ? f32tof16(Reals[5].x) : 0;
  // CHECK-DAG: @dx.op.unary.f32(i32 13,
  // CHECK-DAG: @dx.op.unary.f32(i32 12,
  sincos(Reals[6], Reals[7], Reals[8]);
}
