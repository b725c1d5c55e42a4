// `AddUint64` of four words is two adds with carry, and asks for no 64-bit integers.

// RUN: dxil-opt %s -T lib_6_8 -enable-16bit-types -Od -Fo %t.dxil -Fc %t.ll && %validate %t.dxil
// RUN: FileCheck %s --implicit-check-not='i32 44' < %t.ll
// RUN: dxil-opt --dump %t.dxil | FileCheck %s --check-prefix=CONTAINER
// RUN: dxil-opt %s -T lib_6_8 -enable-16bit-types -O3 -Fo %t.dxil -Fc %t.ll && %validate %t.dxil
// RUN: FileCheck %s --implicit-check-not='i32 44' < %t.ll
// RUN: dxil-opt --dump %t.dxil | FileCheck %s --check-prefix=CONTAINER

// CHECK: define <4 x i32> @{{.*}}fn
// CHECK-COUNT-2: call %dx.types.i32c @dx.op.binaryWithCarryOrBorrow.i32(i32 44,
// CONTAINER: RDAT
// CONTAINER: Feature flags: 0x0{{$}}
export uint4 fn(uint4 p1, uint4 p2) { return AddUint64(p1, p2); }
