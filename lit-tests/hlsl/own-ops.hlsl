// The functions for which DXIL has an op become that op.

// RUN: dxil-opt %s -T cs_6_7 -Fo %t.dxil -Fc %t.ll 2>&1 | %no-messages
// RUN: %validate %t.dxil
// RUN: FileCheck %s < %t.ll

RWBuffer<uint4> Words;

[numthreads(8, 1, 1)]
void main(uint t : SV_GroupIndex) {
  uint4 w = Words[t];
  // CHECK: @dx.op.pack4x8.i32(i32 220, i8 0,
  // CHECK: @dx.op.pack4x8.i32(i32 220, i8 1,
  // CHECK: @dx.op.pack4x8.i32(i32 220, i8 2,
  Words[0] = uint4(pack_u8(w), pack_clamp_u8((int4)w), pack_clamp_s8((int4)w), 0);
  // CHECK-COUNT-4: @dx.op.tertiary.i32(i32 50,
  Words[1] = msad4(w.x, w.yz, w);
  // CHECK: @dx.op.waveMatch.i32(i32 165,
  uint4 peers = WaveMatch(w.x);
  // CHECK: @dx.op.waveMultiPrefixOp.i32(i32 166, {{.*}}, i8 4, i8 0)
  // CHECK: @dx.op.waveMultiPrefixOp.i32(i32 166, {{.*}}, i8 3, i8 0)
  // CHECK: @dx.op.waveMultiPrefixBitCount(i32 167,
  // CHECK: @dx.op.quadVote.i1(i32 222, {{.*}}, i8 1)
  Words[2] = uint4(WaveMultiPrefixProduct(w.y, peers), WaveMultiPrefixBitXor(w.y, peers),
                   WaveMultiPrefixCountBits(w.z > 1, peers), QuadAll(w.w > 1));
}
