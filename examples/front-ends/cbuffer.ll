; Multiplies each float of a buffer by a constant, and adds one of two others:
;
;   dxil-opt examples/front-ends/cbuffer.ll -o cbuffer.dxil

target triple = "dxil-pc-shadermodel6.0-compute"

; cbuffer Settings : register(b0) { float scale; float biases[2]; }
; The type states every offset. HLSL starts each element of an array in a row of 16 bytes.
%Gap = type target("dx.Padding", 12)
%Settings = type <{ float, %Gap, float, %Gap, float }>
%Constants = type target("dx.CBuffer", %Settings)
; RWStructuredBuffer<float> Values : register(u0)
%Values = type target("dx.RawBuffer", float, 1, 0)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %constants = call %Constants @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %values = call %Values @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %thread = call i32 @llvm.dx.thread.id(i32 0)

  ; The index of a constant buffer counts bytes.
  %start = call ptr addrspace(2) @llvm.dx.resource.getpointer(%Constants %constants, i32 0)
  %scale = load float, ptr addrspace(2) %start
  %biases = getelementptr inbounds i8, ptr addrspace(2) %start, i32 16
  %parity = and i32 %thread, 1
  %chosen = getelementptr inbounds [16 x i8], ptr addrspace(2) %biases, i32 %parity
  %bias = load float, ptr addrspace(2) %chosen

  %element = call ptr @llvm.dx.resource.getpointer(%Values %values, i32 %thread)
  %value = load float, ptr %element
  %scaled = fmul float %value, %scale
  %result = fadd float %scaled, %bias
  store float %result, ptr %element
  ret void
}
