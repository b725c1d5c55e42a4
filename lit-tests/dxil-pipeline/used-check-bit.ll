; A status that is used through a select is checked, and asks for tiled resources.
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.0-compute -Fc %t.ll %s -o %t.dxil && %validate %t.dxil
; RUN: FileCheck %s --implicit-check-not=insertvalue < %t.ll

%Input = type target("dx.TypedBuffer", double, 0, 0, 0)
%Output = type target("dx.TypedBuffer", i32, 1, 0, 0)

; CHECK: @dx.op.checkAccessFullyMapped.i32(i32 71,
; CHECK: !{i32 0, i64 4096,
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %input = call %Input @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %output = call %Output @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %odd = trunc i32 %id to i1
  %load = call { double, i1 } @llvm.dx.resource.load.typedbuffer(%Input %input, i32 0)
  %pair = select i1 %odd, { double, i1 } %load, { double, i1 } zeroinitializer
  %mapped = extractvalue { double, i1 } %pair, 1
  %word = zext i1 %mapped to i32
  call void @llvm.dx.resource.store.typedbuffer(%Output %output, i32 %id, i32 %word)
  ret void
}
