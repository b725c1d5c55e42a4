// `[unroll]` unrolls without -O, so that a local array goes into registers. Other loops stay.

// RUN: dxil-opt %s -T cs_6_0 -S | FileCheck %s --implicit-check-not=alloca --implicit-check-not=phi
// RUN: dxil-opt %s -T cs_6_0 -S -Od | FileCheck %s --check-prefix=KEPT
// KEPT: alloca

RWBuffer<uint> Values;

void reverse(uint count) {
  uint copy[4];
  [unroll] for (uint i = 0; i < count; i++) copy[i] = Values[i];
  [unroll] for (uint j = 0; j < count; j++) Values[j] = copy[3 - j];
}

[numthreads(1, 1, 1)]
void main() {
  // CHECK-COUNT-4: call void @dx.op.bufferStore
  reverse(4);
  // CHECK: phi
  for (uint k = 8; k < 12; k++) Values[k] = k;
}
