; A handle from a heap becomes an element of one array, whose space and register no binding can have.
; RUN: dxil-opt -S -passes=dxil-bind-heap-handles %s | FileCheck %s --implicit-check-not='call {{.*}}handlefromheap'

%Image = type target("dx.Texture", float, 0, 0, 0, 2)
%Sampler = type target("dx.Sampler", 0)

; CHECK-LABEL: define void @f(
; CHECK-NEXT: %image = call target("dx.Texture", {{.*}}handlefrombinding{{.*}}(i32 -1, i32 -1, i32 -1, i32 %i, ptr null)
; CHECK-NEXT: %sampler = call target("dx.Sampler", {{.*}}handlefrombinding{{.*}}(i32 -1, i32 -1, i32 -1, i32 3, ptr null)
define void @f(i32 %i) {
  %image = call %Image @llvm.dx.resource.handlefromheap(i32 %i)
  %sampler = call %Sampler @llvm.dx.resource.handlefromheap(i32 3)
  ret void
}

; An early form says by a flag that the index is not uniform.
; CHECK-LABEL: define void @flags(
; CHECK-NEXT: %uniform = call {{.*}}(i32 -1, i32 -1, i32 -1, i32 %i, ptr null)
; CHECK-NEXT: [[MARKED:%.*]] = call i32 @llvm.dx.resource.nonuniformindex(i32 %i)
; CHECK-NEXT: %varying = call {{.*}}(i32 -1, i32 -1, i32 -1, i32 [[MARKED]], ptr null)
define void @flags(i32 %i) {
  %uniform = call %Image @llvm.dx.resource.handlefromheap(i32 %i, i1 false)
  %varying = call %Image @llvm.dx.resource.handlefromheap(i32 %i, i1 true)
  ret void
}
