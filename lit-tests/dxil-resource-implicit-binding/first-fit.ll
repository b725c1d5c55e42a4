; In rising order, each resource takes the first free range of its class and space.
; RUN: dxil-opt -S -passes=dxil-resource-implicit-binding -mtriple=dxil-pc-shadermodel6.6-compute %s | FileCheck %s --implicit-check-not=handlefromimplicitbinding

%Input = type target("dx.RawBuffer", i32, 0, 0)
%Output = type target("dx.RawBuffer", i32, 1, 0)

; CHECK: %explicit = {{.*}}(i32 0, i32 1, i32 1, i32 0, ptr null)
; CHECK-NEXT: %unbounded = {{.*}}(i32 0, i32 5, i32 -1, i32 %i, ptr null)
; CHECK-NEXT: %array = {{.*}}(i32 0, i32 2, i32 3, i32 1, ptr null)
; CHECK-NEXT: %same_array = {{.*}}(i32 0, i32 2, i32 3, i32 2, ptr null)
; CHECK-NEXT: %fills_gap = {{.*}}(i32 0, i32 0, i32 1, i32 0, ptr null)
; CHECK-NEXT: %other_class = {{.*}}(i32 0, i32 0, i32 2, i32 0, ptr null)
; CHECK-NEXT: %other_space = {{.*}}(i32 7, i32 0, i32 2, i32 0, ptr null)
define void @f(i32 %i) {
  %explicit = call %Output @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %unbounded = call %Output @llvm.dx.resource.handlefromimplicitbinding(i32 20, i32 0, i32 -1, i32 %i, ptr null)
  %array = call %Output @llvm.dx.resource.handlefromimplicitbinding(i32 10, i32 0, i32 3, i32 1, ptr null)
  %same_array = call %Output @llvm.dx.resource.handlefromimplicitbinding(i32 10, i32 0, i32 3, i32 2, ptr null)
  %fills_gap = call %Output @llvm.dx.resource.handlefromimplicitbinding(i32 30, i32 0, i32 1, i32 0, ptr null)
  %other_class = call %Input @llvm.dx.resource.handlefromimplicitbinding(i32 40, i32 0, i32 2, i32 0, ptr null)
  %other_space = call %Output @llvm.dx.resource.handlefromimplicitbinding(i32 50, i32 7, i32 2, i32 0, ptr null)
  ret void
}
