; Counts how many words of a buffer have each remainder of 16:
;
;   dxil-opt examples/front-ends/atomic.ll -o atomic.dxil

target triple = "dxil-pc-shadermodel6.0-compute"

; StructuredBuffer<uint> Words : register(t0)
%Words = type target("dx.RawBuffer", i32, 0, 0)
; RWStructuredBuffer<uint> Counts : register(u0)
%Counts = type target("dx.RawBuffer", i32, 1, 0)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %words = call %Words @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %counts = call %Counts @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %thread = call i32 @llvm.dx.thread.id(i32 0)
  %element = call ptr @llvm.dx.resource.getpointer(%Words %words, i32 %thread)
  %word = load i32, ptr %element
  %remainder = urem i32 %word, 16
  %count = call ptr @llvm.dx.resource.getpointer(%Counts %counts, i32 %remainder)
  ; A stronger ordering would add barriers, and make the buffer globally coherent.
  atomicrmw add ptr %count, i32 1 monotonic
  ret void
}
