; Every way to name passes runs them in the order given, ours and LLVM's alike.

; RUN: dxil-opt -S -passes=sroa,dxil-op-lower,instnamer -print-after-all %s 2> %t.log | FileCheck %s
; RUN: FileCheck %s --check-prefix=ORDER --implicit-check-not='IR Dump' < %t.log
; RUN: dxil-opt -S -sroa --dxil-op-lower -instnamer --print-after-all %s 2>&1 > %t.ll | diff - %t.log
; RUN: dxil-opt -S -sroa -p dxil-op-lower --passes instnamer -print-after-all %s 2>&1 > %t.ll | diff - %t.log
; RUN: dxil-opt -S -passes='module(function(sroa,dxil-op-lower)),instnamer' -print-after-all %s 2>&1 > %t.ll | diff - %t.log
; RUN: dxil-opt -S -passes='function(sroa<modify-cfg>,loop-mssa(licm)),dxil-op-lower,instnamer' %s | FileCheck %s

; Checking the name of a pass does not run it.
; RUN: dxil-opt -passes=print -disable-output %s 2>&1 | grep ModuleID | count 1

; ORDER: IR Dump After sroa
; ORDER: IR Dump After dxil-op-lower
; ORDER: IR Dump After instnamer

target triple = "dxil-pc-shadermodel6.3-library"

; CHECK-LABEL: define float @f(float %arg)
; CHECK-NOT: alloca
; CHECK: call float @dx.op.unary.f32(i32 13, float %arg)
define float @f(float) {
  %slot = alloca float
  store float %0, ptr %slot
  %x = load float, ptr %slot
  %sine = call float @llvm.sin.f32(float %x)
  ret float %sine
}
