; The triple must name DXIL, a shader model that exists and a stage that is supported.
; RUN: not dxil-opt -S -passes=dxil-check-input %s 2>&1 | FileCheck %s --check-prefix=NONE
; RUN: not dxil-opt -S -passes=dxil-check-input -mtriple=x86_64-linux-gnu %s 2>&1 | FileCheck %s --check-prefix=OTHER
; RUN: not dxil-opt -S -passes=dxil-check-input -mtriple=dxil-pc-shadermodel5.1-compute %s 2>&1 | FileCheck %s --check-prefix=MODEL
; RUN: not dxil-opt -S -passes=dxil-check-input -mtriple=dxil-pc-shadermodel6.6-potato %s 2>&1 | FileCheck %s --check-prefix=STAGE
; RUN: not dxil-opt -S -passes=dxil-check-input -mtriple=dxil-pc-shadermodel6.2-library %s 2>&1 | FileCheck %s --check-prefix=LIBRARY

; NONE: error: the module has no target triple
; OTHER: error: the triple `x86_64-linux-gnu` is not a DXIL triple
; MODEL: names no shader model from 6.0 to 6.9
; STAGE: names no shader stage
; LIBRARY: error: libraries need shader model 6.3, not 6.2
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}
