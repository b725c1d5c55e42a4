; What no container can declare is refused.
; RUN: not dxil-opt -S -passes=dxil-finalize -mtriple=dxil-pc-shadermodel6.6-compute %s 2>&1 | FileCheck %s

%Large = type target("dx.RawBuffer", [513 x i32], 0, 0)
%Wide = type target("dx.TypedBuffer", <4 x double>, 0, 0, 0)
%Buffer = type target("dx.RawBuffer", i32, 1, 0)

@name = private constant [6 x i8] c"Array\00"

; CHECK: error: too many bytes in a structured buffer's element: the limit is 2048
; CHECK: error: a typed resource cannot have elements of type `<4 x double>`
; CHECK: error: this index is outside the resource array `Array`
define void @f() {
  %large = call %Large @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %wide = call %Wide @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %outside = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 4, i32 4, ptr @name)
  ret void
}
