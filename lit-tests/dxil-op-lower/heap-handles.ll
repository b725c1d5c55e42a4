; A handle from a heap has no record, so its properties say all: its kind, and whether a sampler compares.
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.6-pixel %s | FileCheck %s

%Image = type target("dx.Texture", <2 x float>, 0, 0, 0, 2)
%Sampler = type target("dx.Sampler", 0)

; CHECK: %image = call %dx.types.Handle @dx.op.createHandleFromHeap(i32 218, i32 %i, i1 false, i1 true)
; CHECK-NEXT: @dx.op.annotateHandle(i32 216, %dx.types.Handle %image, %dx.types.ResourceProperties { i32 2, i32 521 })
; CHECK-NEXT: %sampler = call %dx.types.Handle @dx.op.createHandleFromHeap(i32 218, i32 4, i1 true, i1 false)
; CHECK-NEXT: @dx.op.annotateHandle(i32 216, %dx.types.Handle %sampler, %dx.types.ResourceProperties { i32 32782, i32 0 })
define float @f(i32 %i) {
  %index = call i32 @llvm.dx.resource.nonuniformindex(i32 %i)
  %image = call %Image @llvm.dx.resource.handlefromheap(i32 %index)
  %sampler = call %Sampler @llvm.dx.resource.handlefromheap(i32 4)
  %lit = call float @llvm.dx.resource.samplecmp(%Image %image, %Sampler %sampler, <2 x float> zeroinitializer, float 0.5, <2 x i32> zeroinitializer)
  ret float %lit
}
