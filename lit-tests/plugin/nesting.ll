; Inside `function(...)` our pass sees every function after the passes before it, and before the
; passes after it. Only the passes that LLVM's DirectX back end runs on functions can go there.

; RUN: opt -load-pass-plugin=%plugin -S -passes='function(sroa,dxil-legalize,instnamer)' %s | FileCheck %s
; RUN: opt -load-pass-plugin=%plugin -S -passes='sroa,dxil-legalize,instnamer' %s | FileCheck %s
; RUN: dxil-opt -S -passes='function(sroa,dxil-legalize,instnamer)' %s | FileCheck %s

; RUN: not opt -load-pass-plugin=%plugin -S -passes='function(dxil-pipeline)' %s 2>&1 | FileCheck %s --check-prefix=MODULE
; MODULE: unknown function pass 'dxil-pipeline'

target triple = "dxil-pc-shadermodel6.3-library"

; CHECK-LABEL: define float @first(float %arg)
; CHECK: fsub float -0.000000e+00, %arg
define float @first(float) {
  %negated = fneg float %0
  ret float %negated
}

; CHECK-LABEL: define float @second(float %arg)
; CHECK: fsub float -0.000000e+00, %arg
define float @second(float) {
  %slot = alloca float
  store float %0, ptr %slot
  %x = load float, ptr %slot
  %negated = fneg float %x
  ret float %negated
}
