target triple = "dxil-pc-shadermodel6.0-compute"

%Words = type target("dx.RawBuffer", i32, 0, 0)
%Results = type target("dx.RawBuffer", i32, 1, 0)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %words = call %Words @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %results = call %Results @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %thread = call i32 @llvm.dx.thread.id(i32 0)
  %from = call ptr @llvm.dx.resource.getpointer(%Words %words, i32 %thread)
  %to = call ptr @llvm.dx.resource.getpointer(%Results %results, i32 %thread)
  %word = load i32, ptr %from
  store i32 %word, ptr %to
  ret void
}
