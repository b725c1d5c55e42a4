; An unbounded array leaves no room for a resource that does not fit before it.
; RUN: not dxil-opt -S -passes=dxil-resource-implicit-binding -mtriple=dxil-pc-shadermodel6.6-compute %s 2>&1 | FileCheck %s

%Output = type target("dx.RawBuffer", i32, 1, 0)

; CHECK: error: resource cannot be allocated
; CHECK: %pair = call
define void @f() {
  %rest = call %Output @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 -1, i32 0, ptr null)
  %pair = call %Output @llvm.dx.resource.handlefromimplicitbinding(i32 0, i32 0, i32 2, i32 0, ptr null)
  ret void
}
