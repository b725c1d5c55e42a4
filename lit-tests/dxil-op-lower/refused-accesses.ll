; Each access that does not fit its resource is an error of its own.
; RUN: not dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.6-compute %s 2>&1 | FileCheck %s

%Texels = type target("dx.TypedBuffer", <4 x float>, 1, 0, 0)
%Doubles = type target("dx.TypedBuffer", double, 0, 0, 0)
%Bytes = type target("dx.RawBuffer", i8, 0, 0)
%Records = type target("dx.RawBuffer", i32, 1, 0)
%Constants = type target("dx.CBuffer", <{ float }>)

define void @f(i32 %i, <5 x float> %five) {
  %texels = call %Texels @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %doubles = call %Doubles @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %bytes = call %Bytes @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %records = call %Records @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %constants = call %Constants @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
; CHECK: in function f void (i32, <5 x float>): Buffer store data must have at most 4 elements
  call void @llvm.dx.resource.store.typedbuffer(%Texels %texels, i32 0, <5 x float> %five)
; CHECK: in function f void (i32, <5 x float>): Element index of raw buffer must be poison
  %a = call { i32, i1 } @llvm.dx.resource.load.rawbuffer(%Bytes %bytes, i32 0, i32 %i)
; CHECK: in function f void (i32, <5 x float>): Element index of structured buffer may not be poison
  %b = call { i32, i1 } @llvm.dx.resource.load.rawbuffer(%Records %records, i32 0, i32 poison)
; CHECK: Cannot create BufferLoad operation: Invalid overload type
  %c = call { double, i1 } @llvm.dx.resource.load.typedbuffer(%Doubles %doubles, i32 0)
; CHECK: a store needs a writable resource
  call void @llvm.dx.resource.store.rawbuffer(%Bytes %bytes, i32 0, i32 poison, i32 1)
; CHECK: `llvm.dx.resource.load.typedbuffer` cannot be used on a StructuredBuffer
  %d = call { i32, i1 } @llvm.dx.resource.load.typedbuffer(%Records %records, i32 0)
; CHECK: a counter can only step by the constant 1 or -1
  %e = call i32 @llvm.dx.resource.updatecounter(%Records %records, i8 2)
; CHECK: Type mismatch between intrinsic and DXIL op
  %f = call { float, float } @llvm.dx.resource.load.cbufferrow.2(%Constants %constants, i32 0)
  ret void
}
