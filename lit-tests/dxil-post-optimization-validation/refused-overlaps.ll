; Each pair of resources that share a register is an error.
; RUN: not dxil-opt -S -passes=dxil-post-optimization-validation -mtriple=dxil-pc-shadermodel6.3-library %s 2>&1 | FileCheck %s --implicit-check-not=error:

%Buffer = type target("dx.RawBuffer", i32, 1, 0)

@a = private constant [2 x i8] c"A\00"
@b = private constant [2 x i8] c"B\00"
@c = private constant [2 x i8] c"C\00"

; CHECK: error: resource A at register 0 overlaps with resource B at register 2 in space 3
; CHECK: error: resource A at register 0 overlaps with resource C at register 9 in space 3
define void @f() {
  %c = call %Buffer @llvm.dx.resource.handlefrombinding(i32 3, i32 9, i32 1, i32 0, ptr @c)
  %a = call %Buffer @llvm.dx.resource.handlefrombinding(i32 3, i32 0, i32 -1, i32 0, ptr @a)
  %b = call %Buffer @llvm.dx.resource.handlefrombinding(i32 3, i32 2, i32 2, i32 0, ptr @b)
  ret void
}
