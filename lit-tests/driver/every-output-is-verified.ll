; A derivative needs whole quads, which only the verifier checks. It runs for every kind of output.
; RUN: not dxil-opt %s -o %t 2>&1 | FileCheck %s
; RUN: not dxil-opt %s -S 2>&1 | FileCheck %s
; RUN: not dxil-opt %s --filetype=bc -o %t 2>&1 | FileCheck %s
; RUN: not dxil-opt %s --filetype=null 2>&1 | FileCheck %s
; RUN: not opt -load-pass-plugin=%plugin -passes=dxil-pipeline -disable-output %s 2>&1 | FileCheck %s
; CHECK: a derivative needs whole quads, which a group of 2 by 3 by 1 threads lacks

; Lowered text keeps its target.
; RUN: dxil-opt -S %examples/square.ll -o %t.ll
; RUN: not dxil-opt %t.ll -mtriple=dxil-pc-shadermodel6.8-compute -o %t 2>&1 | FileCheck %s --check-prefix=TARGET
; TARGET: error: `!dx.shaderModel` does not fit the triple

target triple = "dxil-pc-shadermodel6.6-compute"

@slope = internal addrspace(3) global float undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="2,3,1" {
  %x = load float, ptr addrspace(3) @slope
  %slope = call float @llvm.dx.ddy.fine(float %x)
  store float %slope, ptr addrspace(3) @slope
  ret void
}
