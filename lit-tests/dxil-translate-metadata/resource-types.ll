; The pass that is named declares resources by HLSL's types, or by words if DXIL lacks the element.
; Such a module still makes a valid container.
; RUN: dxil-opt -S -passes=dxil-translate-metadata %s | FileCheck %s
; RUN: dxil-opt -passes=dxil-translate-metadata,dxil-op-lower,dxil-prepare %s | dxil-opt -o %t.dxil
; RUN: %validate %t.dxil

target triple = "dxil-pc-shadermodel6.6-compute"

; CHECK-DAG: %"Texture2D<float2>" = type { <2 x float> }
; CHECK-DAG: %"StructuredBuffer<[1 x i32]>" = type { [1 x i32] }
; CHECK-DAG: %"RWBuffer<uint32_t4>" = type { <4 x i32> }
; CHECK-DAG: %"RWStructuredBuffer<Ray>" = type { %Ray }
; CHECK-DAG: %RWByteAddressBuffer = type { i32 }
; CHECK-DAG: %CBuffer.Frame = type { { float, <4 x i32> } }
; CHECK-DAG: %"SamplerState<0>" = type { i32 }
%Ray = type { float, [3 x i32] }
@name = private constant [6 x i8] c"Frame\00"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  call target("dx.Texture", <2 x float>, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call target("dx.RawBuffer", [4 x i8], 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  call target("dx.TypedBuffer", <4 x i32>, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call target("dx.RawBuffer", %Ray, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  call target("dx.CBuffer", <{ float, target("dx.Padding", 12), <4 x i32> }>) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  ret void
}
