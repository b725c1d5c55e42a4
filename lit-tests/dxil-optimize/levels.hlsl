// LLVM's optimizer runs inside the pipeline, and only when asked.
// RUN: dxil-opt -S -T cs_6_6 %s | FileCheck %s --check-prefix=PLAIN
// RUN: dxil-opt -S -T cs_6_6 -O2 %s | FileCheck %s --implicit-check-not=phi
// RUN: dxil-opt -T cs_6_6 -O3 %s -o %t && %validate %t

// PLAIN: phi
// CHECK: i32 140, {{.*}}, i32 45,

RWStructuredBuffer<uint> Sums;

[numthreads(1, 1, 1)]
void main() {
  uint sum = 0;
  for (uint i = 0; i < 10; i++)
    sum += i;
  Sums[0] = sum;
}
