; Loads, stores and sizes of textures. What a shape lacks is undefined, and a load's offset is added.
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.7-library %s | FileCheck %s

%Line = type target("dx.Texture", float, 0, 0, 0, 1)
%Layers = type target("dx.Texture", <2 x i32>, 1, 0, 0, 7)
%Samples = type target("dx.MSTexture", half, 1, 0, 0, 3)

; CHECK-LABEL: define float @load(
; CHECK: [[X:%.*]] = add i32 %x, -2
; CHECK: @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %line_annot, i32 %level, i32 [[X]], i32 undef, i32 undef, i32 undef, i32 undef, i32 undef)
define float @load(i32 %x, i32 %level) {
  %line = call %Line @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %texel = call float @llvm.dx.resource.load.level(%Line %line, i32 %x, i32 %level, i32 -2)
  ret float %texel
}

; A writable texture has no level, and a store fills all four lanes.
; CHECK-LABEL: define void @writable(
; CHECK: @dx.op.textureLoad.i32(i32 66, %dx.types.Handle %layers_annot, i32 undef, i32 1, i32 2, i32 3, i32 undef,
; CHECK: @dx.op.textureStore.i32(i32 67, %dx.types.Handle %layers_annot, i32 4, i32 5, i32 6, i32 [[X:%.*]], i32 {{%.*}}, i32 [[X]], i32 [[X]], i8 15)
define void @writable() {
  %layers = call %Layers @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %texel = call <2 x i32> @llvm.dx.resource.load.level(%Layers %layers, <3 x i32> <i32 1, i32 2, i32 3>, i32 0, <2 x i32> zeroinitializer)
  call void @llvm.dx.resource.store.texture(%Layers %layers, <3 x i32> <i32 4, i32 5, i32 6>, <2 x i32> %texel)
  ret void
}

; CHECK-LABEL: define void @multisampled(
; CHECK: @dx.op.textureLoad.f16(i32 66, %dx.types.Handle %samples_annot, i32 %sample, i32 1, i32 2, i32 undef,
; CHECK: @dx.op.textureStoreSample.f16(i32 225, {{.*}}, i8 15, i32 0)
define void @multisampled(i32 %sample) {
  %samples = call %Samples @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %texel = call half @llvm.dx.resource.load.ms(%Samples %samples, <2 x i32> <i32 1, i32 2>, i32 %sample, <2 x i32> zeroinitializer)
  call void @llvm.dx.resource.store.texture(%Samples %samples, <2 x i32> zeroinitializer, half %texel)
  ret void
}

; CHECK-LABEL: define i32 @levels(
; CHECK: %sizes = call %dx.types.Dimensions @dx.op.getDimensions(i32 72, %dx.types.Handle %line_annot, i32 2)
; CHECK-NEXT: [[COUNT:%.*]] = extractvalue %dx.types.Dimensions %sizes, 3
; CHECK-NEXT: ret i32 [[COUNT]]
define i32 @levels() {
  %line = call %Line @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %sizes = call <2 x i32> @llvm.dx.resource.getdimensions.levels.x(%Line %line, i32 2)
  %count = extractelement <2 x i32> %sizes, i32 1
  ret i32 %count
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"dx.nativelowprec", i32 1}
