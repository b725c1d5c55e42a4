; The PSV0 part grows with the validator's version, and the validator accepts each form.
; DEFINE: %{check} = dxil-opt -mtriple=dxil-pc-shadermodel6.0-compute - -o %t.dxil && %validate %t.dxil \
; DEFINE:   && dxil-opt --dump %t.dxil | FileCheck %s
; RUN: sed s/MINOR/0/ %s | %{check} -DSIZE=52
; RUN: sed s/MINOR/4/ %s | %{check} -DSIZE=76
; RUN: sed s/MINOR/5/ %s | %{check} -DSIZE=76
; RUN: sed s/MINOR/6/ %s | %{check} -DSIZE=96
; RUN: sed s/MINOR/7/ %s | %{check} -DSIZE=96
; RUN: sed s/MINOR/8/ %s | %{check} -DSIZE=104

%Buffer = type target("dx.TypedBuffer", i32, 1, 0, 0)

; CHECK: PSV0 [[SIZE]] bytes
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 16, i32 1, ptr null)
  %load = call { i32, i1 } @llvm.dx.resource.load.typedbuffer(%Buffer %buffer, i32 0)
  %x = extractvalue { i32, i1 } %load, 0
  call void @llvm.dx.resource.store.typedbuffer(%Buffer %buffer, i32 1, i32 %x)
  ret void
}

!dx.valver = !{!0}
!0 = !{i32 1, i32 MINOR}
