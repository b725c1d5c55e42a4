// REQUIRES: clang-23

// RUN: dxil-opt %s -T cs_6_6 -o %t.dxil && %validate %t.dxil
// RUN: dxil-opt --reflect %t.dxil | tr -d ' \n"' | sed 's/{name/\n&/g' | FileCheck %s
// RUN: dxil-opt %s -T cs_6_6 -S | dxil-opt -o %t.again.dxil && cmp %t.dxil %t.again.dxil
// RUN: %if dxc %{ dxc %s -T cs_6_6 -Fo %t.dxc.dxil %}
// RUN: %if dxc %{ dxil-opt --reflect %t.dxc.dxil | tr -d ' \n"' | sed 's/{name/\n&/g' | FileCheck %s %}
// RUN: %if dxc %{ dxc -dumpbin %t.dxil | FileCheck %s --check-prefix=DXC %}

// RUN: dxil-opt %s -T cs_6_6 -Qstrip_reflect -o %t.dxil && %validate %t.dxil
// RUN: dxil-opt --reflect %t.dxil | FileCheck %s --check-prefix=STRIPPED --implicit-check-not=variables
// STRIPPED: "name": "Scene"

// RUN: not dxil-opt %s -T cs_6_6 -D BITS -o %t.dxil 2>&1 | FileCheck %s --check-prefix=BITS
// BITS: error: clang would misplace the bit fields of `lights` in its constant buffer

// CHECK: {name:main,stage:compute,threads:[4,2,1]}

// CHECK:      {name:Results,class:UAV,kind:StructuredBuffer,space:0,register:0,count:1,size:48,
// CHECK-NEXT: {name:$Element,type:Result,offset:0,size:48,
// CHECK-NEXT: {name:position,type:float3,offset:0,size:12}
// CHECK-NEXT: {name:sum,type:double,offset:16,size:8}
// CHECK-NEXT: {name:turn,type:float2x3,order:row_major,offset:24,size:24}
struct Result { float3 position; double sum; row_major float2x3 turn; };
RWStructuredBuffer<Result> Results;

typedef uint2 Size;
struct Light {
  float3 color;
  bool is_on;
  int2 cells[2];
#ifdef BITS
  uint low : 4, high : 4;
#endif
};

// The buffer of the loose variables gets the first free register.
// CHECK-DAG: {name:$Globals,class:CBV,kind:ConstantBuffer,space:0,register:0,
// CHECK-DAG: {name:time,type:float,offset:0,size:4,is_used:true}
float time;

// CHECK-DAG: {name:Scene,class:CBV,kind:ConstantBuffer,space:0,register:1,count:1,size:168,
// CHECK-DAG: {name:view,type:float4x3,order:column_major,offset:0,size:48,is_used:false}
// CHECK-DAG: {name:count,type:int,offset:48,size:4,is_used:true}
// CHECK-DAG: {name:size,type:uint2,offset:52,size:8,is_used:false}
// CHECK-DAG: {name:lights,type:Light,lengths:[2],offset:64,size:88,is_used:true,
// CHECK-DAG: {name:is_on,type:bool,offset:12,size:4}
// CHECK-DAG: {name:cells,type:int2,lengths:[2],offset:16,size:24}
// CHECK-DAG: {name:last,type:float2,offset:160,size:8,is_used:false}
// DXC:       column_major float4x3 view;{{ +}}; Offset:{{ +}}0
// DXC:       uint2 size;{{ +}}; Offset:{{ +}}52
cbuffer Scene { float4x3 view; int count; Size size; Light lights[2]; float gap; float2 last; };

[numthreads(4, 2, 1)]
void main(uint thread : SV_GroupIndex) {
  Results[thread].position = lights[1].color * count * time;
}
