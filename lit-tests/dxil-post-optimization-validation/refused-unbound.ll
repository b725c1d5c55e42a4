; The root signature must cover every register of every resource, in a way that suits it.
; RUN: not dxil-opt -S -passes=dxil-post-optimization-validation -mtriple=dxil-pc-shadermodel6.6-compute %s 2>&1 | FileCheck %s --implicit-check-not=error:

%Input = type target("dx.RawBuffer", i32, 0, 0)
%Texels = type target("dx.TypedBuffer", i32, 1, 0, 0)
%Constants = type target("dx.CBuffer", <{ i32 }>)

; CHECK: error: SRV register 0 in space 0 does not have a binding in the Root Signature
; CHECK: error: UAV at register 0 and space 0 is bound to a texture or typed buffer. {{.*}} Put it in a descriptor table.
; CHECK: error: CBV register 2 in space 5 does not have a binding in the Root Signature
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %too_long = call %Input @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 3, i32 0, ptr null)
  %typed = call %Texels @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %for_pixels = call %Constants @llvm.dx.resource.handlefrombinding(i32 5, i32 2, i32 1, i32 0, ptr null)
  ret void
}

!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !{!1, !2, !3}, i32 2}
!1 = !{!"DescriptorTable", i32 0, !{!"SRV", i32 2, i32 0, i32 0, i32 -1, i32 0}}
!2 = !{!"RootUAV", i32 0, i32 0, i32 0, i32 0}
!3 = !{!"RootCBV", i32 5, i32 2, i32 5, i32 0}
