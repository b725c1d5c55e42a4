; A call that does not fit its texture is refused by name, and every such call is reported.
; RUN: not dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.6-pixel %s 2>&1 | FileCheck %s

%Plane = type target("dx.Texture", <2 x float>, 0, 0, 0, 2)
%Writable = type target("dx.Texture", <2 x float>, 1, 0, 0, 2)
%Integers = type target("dx.Texture", i16, 0, 0, 0, 2)
%Doubles = type target("dx.Texture", double, 0, 0, 0, 2)
%Samples = type target("dx.MSTexture", float, 0, 0, 0, 3)
%Cube = type target("dx.Texture", float, 0, 0, 0, 5)
%Sampler = type target("dx.Sampler", 0)

define void @f(<2 x float> %uv, <2 x i32> %at, i32 %n) {
  %plane = call %Plane @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %writable = call %Writable @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %integers = call %Integers @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %doubles = call %Doubles @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %samples = call %Samples @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr null)
  %cube = call %Cube @llvm.dx.resource.handlefrombinding(i32 0, i32 4, i32 1, i32 0, ptr null)
  %s = call %Sampler @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %c = call %Sampler @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)

  ; CHECK: error: `llvm.dx.resource.sample` takes its coordinates for a Texture2D as `<2 x float>`, not `<3 x float>`
  ; CHECK: help: `llvm.dx.resource.sample` has the type `T (H, S, <n x float> coordinates, <d x i32> offset)`
  call float @llvm.dx.resource.sample(%Plane %plane, %Sampler %s, <3 x float> zeroinitializer, <2 x i32> zeroinitializer)
  ; CHECK: error: `llvm.dx.resource.load.level` takes 4 operands, not 2
  call float @llvm.dx.resource.load.level(%Plane %plane, <2 x i32> %at)
  ; CHECK: error: `llvm.dx.resource.load.level` cannot give a `float` for a texture of `i16`
  call float @llvm.dx.resource.load.level(%Integers %integers, <2 x i32> %at, i32 0, <2 x i32> zeroinitializer)
  ; CHECK: error: `llvm.dx.resource.store.texture` cannot store a `float` in a texture of `<2 x float>`
  call void @llvm.dx.resource.store.texture(%Writable %writable, <2 x i32> %at, float 1.0)
  ; CHECK: error: a store needs a writable resource, but this Texture2D is read-only
  call void @llvm.dx.resource.store.texture(%Plane %plane, <2 x i32> %at, <2 x float> %uv)
  ; CHECK: error: a writable texture has only level 0
  call float @llvm.dx.resource.load.level(%Writable %writable, <2 x i32> %at, i32 1, <2 x i32> zeroinitializer)
  ; CHECK: error: `llvm.dx.resource.load.level` cannot be used on a Texture2DMS
  call float @llvm.dx.resource.load.level(%Samples %samples, <2 x i32> %at, i32 0, <2 x i32> zeroinitializer)
  ; CHECK: error: `llvm.dx.resource.getdimensions.xyz` cannot be used on a Texture2D
  call <3 x i32> @llvm.dx.resource.getdimensions.xyz(%Plane %plane)

  ; CHECK: error: `llvm.dx.resource.sample` cannot be used on a writable texture
  call float @llvm.dx.resource.sample(%Writable %writable, %Sampler %s, <2 x float> %uv, <2 x i32> zeroinitializer)
  ; CHECK: error: `llvm.dx.resource.sample` cannot be used on elements of 64 bits
  call double @llvm.dx.resource.sample(%Doubles %doubles, %Sampler %s, <2 x float> %uv, <2 x i32> zeroinitializer)
  ; CHECK: error: `llvm.dx.resource.sample` cannot be used on a texture of integers
  call i16 @llvm.dx.resource.sample(%Integers %integers, %Sampler %s, <2 x float> %uv, <2 x i32> zeroinitializer)
  ; CHECK: error: `llvm.dx.resource.gather.cmp` cannot be used on a texture of integers
  call <4 x float> @llvm.dx.resource.gather.cmp(%Integers %integers, %Sampler %c, <2 x float> %uv, float 0.0, i32 0, <2 x i32> zeroinitializer)
  ; CHECK: error: a gather's channel must be a constant from 0 to 3
  call <4 x float> @llvm.dx.resource.gather(%Plane %plane, %Sampler %s, <2 x float> %uv, i32 %n, <2 x i32> zeroinitializer)

  ; CHECK: error: before shader model 6.7, a sample's offset must be a constant
  call float @llvm.dx.resource.sample(%Plane %plane, %Sampler %s, <2 x float> %uv, <2 x i32> %at)
  ; CHECK: error: a sample's offset must be from -8 to 7
  call float @llvm.dx.resource.sample(%Plane %plane, %Sampler %s, <2 x float> %uv, <2 x i32> <i32 0, i32 8>)
  ; CHECK: error: a gather's offset must be from -32 to 31
  call <4 x float> @llvm.dx.resource.gather(%Plane %plane, %Sampler %s, <2 x float> %uv, i32 0, <2 x i32> <i32 -33, i32 0>)
  ; CHECK: error: a TextureCube has no offsets, so they must be zero
  call float @llvm.dx.resource.sample(%Cube %cube, %Sampler %s, <3 x float> zeroinitializer, <3 x i32> splat (i32 1))
  ret void
}
