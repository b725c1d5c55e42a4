; An atomic that its resource cannot have is refused, with the reason.
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-compute %s 2>&1 | FileCheck %s

%Input = type target("dx.RawBuffer", i32, 0, 0)
%Pairs = type target("dx.TypedBuffer", <2 x i32>, 1, 0, 0)
%Floats = type target("dx.TypedBuffer", float, 1, 0, 0)
%Words = type target("dx.TypedBuffer", i32, 1, 0, 0)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
; CHECK: error: an atomic operation needs a writable resource, but this StructuredBuffer is read-only
  %input = call %Input @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %a = call ptr @llvm.dx.resource.getpointer(%Input %input, i32 0)
  atomicrmw or ptr %a, i32 1 monotonic

; CHECK: needs an element of one 32-bit or 64-bit integer, not `<2 x i32>`
  %pairs = call %Pairs @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %b = call ptr @llvm.dx.resource.getpointer(%Pairs %pairs, i32 0)
  atomicrmw or ptr %b, i32 1 monotonic

; CHECK: needs an element of one 32-bit or 64-bit integer, not `float`
  %floats = call %Floats @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %c = call ptr @llvm.dx.resource.getpointer(%Floats %floats, i32 0)
  atomicrmw fadd ptr %c, float 1.0 monotonic

; CHECK: error: a 64-bit atomic operation does not fit a typed element `i32`
  %words = call %Words @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %d = call ptr @llvm.dx.resource.getpointer(%Words %words, i32 0)
  atomicrmw or ptr %d, i64 1 monotonic
  ret void
}
