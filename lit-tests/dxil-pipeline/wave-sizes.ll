; A wave size validates in a compute shader and in a library: a fixed one from 6.6, a range from 6.8.
; RUN: sed s/SIZES/32,0,0/ %s > %t.fixed.ll
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.6-compute %t.fixed.ll -o %t.dxil -Fc %t.ll && %validate %t.dxil
; RUN: FileCheck %s --check-prefix=FIXED < %t.ll
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.6-library %t.fixed.ll -o %t.dxil && %validate %t.dxil
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.8-compute %t.fixed.ll -o %t.dxil && %validate %t.dxil
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.8-library %t.fixed.ll -o %t.dxil && %validate %t.dxil
; RUN: sed s/SIZES/16,64,32/ %s > %t.range.ll
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.8-compute %t.range.ll -o %t.dxil && %validate %t.dxil
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.8-library %t.range.ll -o %t.dxil -Fc %t.ll && %validate %t.dxil
; RUN: FileCheck %s --check-prefix=RANGE < %t.ll

; FIXED: i32 11, [[SIZE:![0-9]+]]}
; FIXED: [[SIZE]] = !{i32 32}
; RANGE: i32 23, [[SIZE:![0-9]+]]}
; RANGE: [[SIZE]] = !{i32 16, i32 64, i32 32}
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" "hlsl.wavesize"="SIZES" {
  ret void
}
