; A sample needs derivatives, and a sampler of one kind. The shader is right until `sed` damages it.
; RUN: dxil-opt %s -o %t.dxil && %validate %t.dxil
; DEFINE: %{refuse} = not dxil-opt -disable-output 2>&1 | FileCheck %s --check-prefix

; RUN: sed 's/compute/vertex/; s/"hlsl.numthreads"="2,2,1"//' %s | %{refuse}=STAGE
; STAGE: error: {{.*}}Cannot create Sample operation: Invalid stage
; STAGE: note: it needs derivatives, which only pixel shaders have
; RUN: sed 's/model6.6/model6.5/; s/handlefromheap(i32 1)/handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)/' %s | %{refuse}=MODEL
; MODEL: help: `Sample` needs shader model 6.6 here
; RUN: sed 's/2,2,1/2,3,1/' %s | %{refuse}=QUADS
; QUADS: error: a derivative needs whole quads, which a group of 2 by 3 by 1 threads lacks
; RUN: sed 's/model6.6/model6.5/' %s | %{refuse}=HEAP
; HEAP: help: `CreateHandleFromHeap` needs shader model 6.6 here
; RUN: sed 's/%%Sampler %%shadow/%%Sampler %%sampler/' %s | %{refuse}=BOTH
; BOTH: error: a sampler that compares cannot be used to sample or gather plainly
; RUN: sed 's/sample(%%Image %%image/sample(%%Image %%either/' %s | %{refuse}=EITHER
; EITHER: error: a sample with derivatives cannot choose between a heap's resource and a bound one
; RUN: sed 's/%%out, <2 x i32>/%%out, i32/' %s | %{refuse}=COORDINATES
; COORDINATES: error: a pointer into a Texture2D needs 2 coordinates, not 1
; RUN: sed 's/%%texel, i32 1/%%texel, i32 2/' %s | %{refuse}=BEYOND
; BEYOND: error: a pointer into a texture cannot leave its texel

target triple = "dxil-pc-shadermodel6.6-compute"

%Image = type target("dx.Texture", float, 0, 0, 0, 2)
%Out = type target("dx.Texture", <2 x float>, 1, 0, 0, 2)
%Sampler = type target("dx.Sampler", 0)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="2,2,1" {
  %image = call %Image @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %other = call %Image @llvm.dx.resource.handlefromheap(i32 1)
  %out = call %Out @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %sampler = call %Sampler @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %shadow = call %Sampler @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %is.first = call i1 @llvm.dx.wave.is.first.lane()
  %either = select i1 %is.first, %Image %image, %Image %other
  %depth = call float @llvm.dx.resource.sample(%Image %image, %Sampler %sampler, <2 x float> zeroinitializer, <2 x i32> zeroinitializer)
  %lit = call float @llvm.dx.resource.samplecmplevelzero(%Image %either, %Sampler %shadow, <2 x float> zeroinitializer, float %depth, <2 x i32> zeroinitializer)
  %texel = call ptr @llvm.dx.resource.getpointer(%Out %out, <2 x i32> zeroinitializer)
  %green = getelementptr float, ptr %texel, i32 1
  store float %lit, ptr %green
  ret void
}
