; One counter cannot go both ways, even through two handles.
; RUN: not dxil-opt -S -passes=dxil-post-optimization-validation -mtriple=dxil-pc-shadermodel6.3-library %s 2>&1 | FileCheck %s

%Buffer = type target("dx.RawBuffer", i32, 1, 0)

; CHECK: error: RWStructuredBuffers may increment or decrement their counters, but not both.
define void @f() {
  %first = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %second = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %up = call i32 @llvm.dx.resource.updatecounter(%Buffer %first, i8 1)
  %down = call i32 @llvm.dx.resource.updatecounter(%Buffer %second, i8 -1)
  ret void
}
