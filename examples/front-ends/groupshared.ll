; Reverses each run of 64 words in a buffer, by way of groupshared memory:
;
;   dxil-opt examples/front-ends/groupshared.ll -o groupshared.dxil

target triple = "dxil-pc-shadermodel6.0-compute"

; RWStructuredBuffer<uint> Words : register(u0)
%Words = type target("dx.RawBuffer", i32, 1, 0)

@tile = internal addrspace(3) global [64 x i32] undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %words = call %Words @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %thread = call i32 @llvm.dx.thread.id(i32 0)
  %local = call i32 @llvm.dx.thread.id.in.group(i32 0)
  %element = call ptr @llvm.dx.resource.getpointer(%Words %words, i32 %thread)

  %word = load i32, ptr %element
  %own = getelementptr inbounds i32, ptr addrspace(3) @tile, i32 %local
  store i32 %word, ptr addrspace(3) %own

  call void @llvm.dx.group.memory.barrier.with.group.sync()

  %opposite = sub i32 63, %local
  %other = getelementptr inbounds i32, ptr addrspace(3) @tile, i32 %opposite
  %swapped = load i32, ptr addrspace(3) %other
  store i32 %swapped, ptr %element
  ret void
}
