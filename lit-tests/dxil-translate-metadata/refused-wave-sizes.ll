; One wave size needs shader model 6.6, and a range 6.8.
; RUN: not dxil-opt -S -passes=dxil-translate-metadata -mtriple=dxil-pc-shadermodel6.5-library %s 2>&1 | FileCheck %s --check-prefixes=ONE,RANGE
; RUN: not dxil-opt -S -passes=dxil-translate-metadata -mtriple=dxil-pc-shadermodel6.7-library %s 2>&1 | FileCheck %s --check-prefix=RANGE --implicit-check-not=error:
; RUN: dxil-opt -disable-output -passes=dxil-translate-metadata -mtriple=dxil-pc-shadermodel6.8-library %s

; ONE: error: Shader model 6.6 or greater is required to specify the "hlsl.wavesize"
define void @one() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" "hlsl.wavesize"="32,0,0" {
  ret void
}

; RANGE: error: Shader model 6.8 or greater is required to specify wave size range values
define void @range() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" "hlsl.wavesize"="8,64,0" {
  ret void
}
