; A function of doubles gets its body and no other. One of floats stays Direct3D's own.
; RUN: dxil-opt -S -passes=dxil-link-math %s | FileCheck %s --implicit-check-not=define

target triple = "dxil-pc-shadermodel6.3-library"

; CHECK: define double @f(
; CHECK: call float @llvm.exp.f32(float %x)
; CHECK: call double @libclc._Z3expd(double
; CHECK: define internal {{.*}}double @libclc._Z3expd(
define double @f(float %x) {
  %coarse = call float @llvm.exp.f32(float %x)
  %wide = fpext float %coarse to double
  %fine = call double @llvm.exp.f64(double %wide)
  ret double %fine
}
