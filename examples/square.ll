; Squares each float4 of a buffer in place, one for each thread:
;
;   dxil-opt examples/square.ll -o square.dxil

target triple = "dxil-pc-shadermodel6.6-compute"

@name = private constant [7 x i8] c"Values\00"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  ; RWStructuredBuffer<float4> Values : register(u0, space0)
  %values = call target("dx.RawBuffer", <4 x float>, 1, 0)
      @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %thread = call i32 @llvm.dx.thread.id(i32 0)
  %element = call ptr @llvm.dx.resource.getpointer(
      target("dx.RawBuffer", <4 x float>, 1, 0) %values, i32 %thread)
  %value = load <4 x float>, ptr %element
  %square = fmul <4 x float> %value, %value
  store <4 x float> %square, ptr %element
  ret void
}
