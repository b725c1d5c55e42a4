; Without native 16-bit types, a `half` is computed as a `float`.
; RUN: dxil-opt -S -passes=dxil-expand-operations -mtriple=dxil-pc-shadermodel6.0-compute %s | FileCheck %s --implicit-check-not='fadd half'

; CHECK: call float @llvm.dx.legacyf16tof32
; CHECK: fadd float
define half @f(half %x) {
  %sum = fadd half %x, %x
  ret half %sum
}
