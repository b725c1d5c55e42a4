// A matrix in a constant buffer gets a warning where clang 22 may misplace its columns.

// RUN: dxil-opt %s -T cs_6_0 --clang=clang-22 -o %t.dxil 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: dxil-opt %s -T cs_6_0 --clang=clang-22 -o %t.dxil -no-warnings 2>&1 | count 0

// CHECK: warning: clang 22 lays out some structs and matrices wrongly
// CHECK: help: install clang 23

struct Nested { float2x2 matrix2; };

cbuffer Constants {
  float4x4 square;
  float scalars[9];
  float4 vectors[3];
  float3x3 unused;
  // CHECK: warning: a matrix in the constant `rotation`
  float3x3 rotation;
  // CHECK: warning: a matrix in the constant `nested`
  Nested nested;
};
RWBuffer<float> Sum;

[numthreads(1, 1, 1)]
void main() { Sum[0] = square[1][1] + scalars[1] + vectors[1].y + rotation[1][1] + nested.matrix2[1][1]; }
