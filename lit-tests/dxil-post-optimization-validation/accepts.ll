; Ranges may touch, or share registers across classes and spaces. Two counters may go two ways.
; RUN: dxil-opt --filetype=null -passes=dxil-post-optimization-validation -mtriple=dxil-pc-shadermodel6.3-library %s 2>&1 | count 0

%Input = type target("dx.RawBuffer", i32, 0, 0)
%Output = type target("dx.RawBuffer", i32, 1, 0)

define void @f() {
  %first = call %Output @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 4, i32 0, ptr null)
  %next = call %Output @llvm.dx.resource.handlefrombinding(i32 0, i32 4, i32 -1, i32 0, ptr null)
  %other_space = call %Output @llvm.dx.resource.handlefrombinding(i32 1, i32 0, i32 4, i32 0, ptr null)
  %other_class = call %Input @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 4, i32 0, ptr null)
  %up = call i32 @llvm.dx.resource.updatecounter(%Output %first, i8 1)
  %down = call i32 @llvm.dx.resource.updatecounter(%Output %next, i8 -1)
  ret void
}
