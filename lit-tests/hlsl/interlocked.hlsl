// Each Interlocked function is one atomic operation, signed as its destination is.

// RUN: dxil-opt %s -T cs_6_6 -Fo %t.dxil -Fc %t.ll 2>&1 | %no-messages
// RUN: %validate %t.dxil
// RUN: FileCheck %s --implicit-check-not=dx.op.barrier < %t.ll

struct Totals { uint count; float last; int64_t sum; };

RWBuffer<int> Signed;
RWStructuredBuffer<uint> Unsigned;
RWStructuredBuffer<Totals> Structs;
groupshared uint words[4];
groupshared uint64_t wide;
groupshared float real;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint old;
  // CHECK: [[OLD:%.+]] = call i32 @dx.op.atomicBinOp.i32(i32 78, {{[^,]+}}, i32 0, {{.*}}, i32 10)
  InterlockedAdd(Unsigned[i], 10, old);
  // CHECK: @dx.op.atomicBinOp.i32(i32 78, {{[^,]+}}, i32 1, {{.*}}, i32 [[OLD]])
  InterlockedAnd(Unsigned[i], old);
  // CHECK: @dx.op.atomicBinOp.i32(i32 78, {{[^,]+}}, i32 2, {{.*}}, i32 12)
  InterlockedOr(Structs[i].count, 12);
  // CHECK: @dx.op.atomicBinOp.i32(i32 78, {{[^,]+}}, i32 3, {{.*}}, i32 13)
  InterlockedXor(Signed[i], 13);
  // CHECK: @dx.op.atomicBinOp.i32(i32 78, {{[^,]+}}, i32 4, {{.*}}, i32 14)
  InterlockedMin(Signed[i], 14);
  // CHECK: @dx.op.atomicBinOp.i64(i32 78, {{[^,]+}}, i32 5, {{.*}}, i32 8, i32 {{undef|poison}}, i64 -15)
  InterlockedMax(Structs[i].sum, -15);
  // CHECK: @dx.op.atomicBinOp.i32(i32 78, {{[^,]+}}, i32 6, {{.*}}, i32 16)
  InterlockedMin(Unsigned[i], 16);
  // CHECK: @dx.op.atomicBinOp.i32(i32 78, {{[^,]+}}, i32 8, {{.*}}, i32 4, i32 {{undef|poison}}, i32 1065353216)
  InterlockedExchange(Structs[i].last, 1, Structs[0].last);
  // CHECK: @dx.op.atomicCompareExchange.i32(i32 79, {{.*}}, i32 17, i32 18)
  InterlockedCompareExchange(Unsigned[i], 17, 18, Unsigned[9]);

  // CHECK: atomicrmw umax {{.*}}, i32 19
  InterlockedMax(words[i], 19, old);
  // CHECK: atomicrmw xchg {{.*}}, i64 20
  InterlockedExchange(wide, 20, Structs[1].sum);
  // CHECK: cmpxchg {{.*}}, i64 21, i64 22
  InterlockedCompareStore(wide, 21, 22);
  // CHECK: cmpxchg {{.*}}, i32 1065353216, i32 1073741824
  InterlockedCompareExchangeFloatBitwise(real, 1.0, 2.0, Structs[2].last);

  // Each argument is evaluated once, so each count goes from 0 to 1.
  uint a = 0, b = 0, c = 0;
  InterlockedCompareStore(words[a++], b++, c++);
  // CHECK: @dx.op.rawBufferStore.i32(i32 140, {{[^,]+}}, i32 23, i32 0, i32 3,
  Unsigned[23] = a + b + c;
}
