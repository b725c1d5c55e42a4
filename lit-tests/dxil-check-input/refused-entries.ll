; A compute shader has one entry point, `void ()`, with a group and a wave size that exist.
; RUN: split-file %s %t
; RUN: not dxil-opt -S -passes=dxil-check-input -mtriple=dxil-pc-shadermodel6.6-compute %t/none.ll 2>&1 | FileCheck %t/none.ll
; RUN: not dxil-opt -S -passes=dxil-check-input -mtriple=dxil-pc-shadermodel6.6-compute %t/parameter.ll 2>&1 | FileCheck %t/parameter.ll
; RUN: not dxil-opt -S -passes=dxil-check-input -mtriple=dxil-pc-shadermodel6.6-compute %t/threads.ll 2>&1 | FileCheck %t/threads.ll
; RUN: not dxil-opt -S -passes=dxil-check-input -mtriple=dxil-pc-shadermodel6.6-compute %t/malformed-threads.ll 2>&1 | FileCheck %t/malformed-threads.ll
; RUN: not dxil-opt -S -passes=dxil-check-input -mtriple=dxil-pc-shadermodel6.6-compute %t/wave-size.ll 2>&1 | FileCheck %t/wave-size.ll
; RUN: not dxil-opt -S -passes=dxil-check-input -mtriple=dxil-pc-shadermodel6.6-compute %t/wave-range.ll 2>&1 | FileCheck %t/wave-range.ll

;--- none.ll
; CHECK: error: Non-library shader: One and only one entry expected
define void @main() {
  ret void
}

;--- parameter.ll
; CHECK: error: an entry point must have the type `void ()`, not `void (i32)`
define void @main(i32 %id) "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}

;--- threads.ll
; CHECK: error: a thread group cannot be 64 by 32 by 1 threads
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,32,1" {
  ret void
}

;--- malformed-threads.ll
; CHECK: error: "hlsl.numthreads" is "8,8", not three numbers
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,8" {
  ret void
}

;--- wave-size.ll
; CHECK: error: the wave size 24,0,0 is invalid
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" "hlsl.wavesize"="24,0,0" {
  ret void
}

;--- wave-range.ll
; CHECK: error: this wave size needs shader model 6.8, not 6.6
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" "hlsl.wavesize"="16,64,32" {
  ret void
}
