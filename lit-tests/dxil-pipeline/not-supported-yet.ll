; Textures, samplers, heaps, graphics stages and ray tracing are refused as what they are.
; RUN: split-file %s %t
; RUN: not dxil-opt -S %t/texture-load.ll 2>&1 | FileCheck %t/texture-load.ll
; RUN: not dxil-opt -S %t/sample.ll 2>&1 | FileCheck %t/sample.ll
; RUN: not dxil-opt -S %t/heap.ll 2>&1 | FileCheck %t/heap.ll
; RUN: not dxil-opt -S %t/pixel.ll 2>&1 | FileCheck %t/pixel.ll
; RUN: not dxil-opt -S %t/library-entries.ll 2>&1 | FileCheck %t/library-entries.ll

;--- texture-load.ll
target triple = "dxil-pc-shadermodel6.6-compute"
%Image = type target("dx.Texture", float, 1, 0, 0, 1)

; CHECK: error: loads and stores on textures are not supported yet
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %image = call %Image @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %texel = call ptr @llvm.dx.resource.getpointer(%Image %image, i32 0)
  store float 1.0, ptr %texel
  ret void
}

;--- sample.ll
target triple = "dxil-pc-shadermodel6.6-compute"
%Image = type target("dx.Texture", float, 0, 0, 0, 1)
%Sampler = type target("dx.Sampler", 0)

declare float @llvm.dx.resource.sample.f32(%Image, %Sampler, float, i32)

; CHECK: error: `llvm.dx.resource.sample` is not supported yet
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %image = call %Image @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %sampler = call %Sampler @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %x = call float @llvm.dx.resource.sample.f32(%Image %image, %Sampler %sampler, float 0.5, i32 0)
  ret void
}

;--- heap.ll
target triple = "dxil-pc-shadermodel6.6-compute"
%Buffer = type target("dx.RawBuffer", i32, 1, 0)

declare %Buffer @llvm.dx.resource.handlefromheap(i32)

; CHECK: error: `llvm.dx.resource.handlefromheap` is not supported yet
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = call %Buffer @llvm.dx.resource.handlefromheap(i32 0)
  call void @llvm.dx.resource.store.rawbuffer(%Buffer %buffer, i32 0, i32 0, i32 7)
  ret void
}

;--- pixel.ll
target triple = "dxil-pc-shadermodel6.6-pixel"
; CHECK: error: pixel shaders are not supported yet
define void @main() "hlsl.shader"="pixel" {
  ret void
}

;--- library-entries.ll
target triple = "dxil-pc-shadermodel6.6-library"
; CHECK: error: vertex shaders are not supported yet
define void @vertex() "hlsl.shader"="vertex" {
  ret void
}

; CHECK: error: raygeneration shaders are not supported yet
define void @rays() "hlsl.shader"="raygeneration" {
  ret void
}
