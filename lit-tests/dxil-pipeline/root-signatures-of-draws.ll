; A root signature must give a stage its textures, samplers and heaps. The shader is right until `sed` damages it.
; RUN: dxil-opt %s -o %t.dxil && %validate %t.dxil
; DEFINE: %{refuse} = not dxil-opt -disable-output 2>&1 | FileCheck %s --check-prefix

; RUN: sed 's/"Sampler", i32 1, i32 0/"Sampler", i32 1, i32 5/' %s | %{refuse}=TABLE
; TABLE: error: Sampler register 0 in space 0 does not have a binding in the Root Signature
; RUN: sed 's/16.0, i32 1, i32 0, i32 5/16.0, i32 2, i32 0, i32 5/' %s | %{refuse}=STATIC
; RUN: sed 's/16.0, i32 1, i32 0, i32 5/16.0, i32 1, i32 0, i32 1/' %s | %{refuse}=STATIC
; STATIC: error: Sampler register 1 in space 0 does not have a binding in the Root Signature
; RUN: sed 's/16.0, i32 1, i32 0, i32 5/16.0, i32 0, i32 0, i32 5/' %s | %{refuse}=OVERLAP
; OVERLAP: error: resource Sampler (space=0, registers=[0, 0]) overlaps with
; RUN: sed '/^!2/s/= .*/= !{!"RootSRV", i32 0, i32 0, i32 0, i32 0}/' %s | %{refuse}=DESCRIPTOR
; DESCRIPTOR: error: SRV at register 0 and space 0 is bound to a texture or typed buffer. SRV root descriptors can only be
; RUN: sed 's/i32 3072/i32 3104/' %s | %{refuse}=DENIED
; DENIED: error: Shader has root bindings but root signature uses a DENY flag {{.*}} This pixel shader uses SRV register 0 in space 0.
; RUN: sed 's/i32 3072/i32 2048/' %s | %{refuse}=RESOURCES
; RESOURCES: error: the shader indexes a descriptor heap, so its RootFlags need CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED
; RUN: sed 's/i32 3072/i32 1024/' %s | %{refuse}=SAMPLERS
; SAMPLERS: error: the shader indexes a descriptor heap, so its RootFlags need SAMPLER_HEAP_DIRECTLY_INDEXED

target triple = "dxil-pc-shadermodel6.6-pixel"

%Image = type target("dx.Texture", float, 0, 0, 0, 1)
%Sampler = type target("dx.Sampler", 0)

define void @main() "hlsl.shader"="pixel" {
  %image = call %Image @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %free.image = call %Image @llvm.dx.resource.handlefromheap(i32 0)
  %in.table = call %Sampler @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %static = call %Sampler @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %free = call %Sampler @llvm.dx.resource.handlefromheap(i32 0)
  %a = call float @llvm.dx.resource.sample(%Image %image, %Sampler %in.table, float 0.5, i32 0)
  %b = call float @llvm.dx.resource.sample(%Image %image, %Sampler %static, float %a, i32 0)
  %c = call float @llvm.dx.resource.sample(%Image %free.image, %Sampler %free, float %b, i32 0)
  %is.dark = fcmp olt float %c, 0.5
  call void @llvm.dx.discard(i1 %is.dark)
  ret void
}

!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !{!1, !2, !3, !4}, i32 2}
!1 = !{!"RootFlags", i32 3072}
!2 = !{!"DescriptorTable", i32 5, !{!"SRV", i32 1, i32 0, i32 0, i32 -1, i32 0}}
!3 = !{!"DescriptorTable", i32 0, !{!"Sampler", i32 1, i32 0, i32 0, i32 -1, i32 0}}
!4 = !{!"StaticSampler", i32 21, i32 1, i32 1, i32 1, float 0.0, i32 1, i32 4, i32 2, float 0.0, float 16.0, i32 1, i32 0, i32 5, i32 0}
