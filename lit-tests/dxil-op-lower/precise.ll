; A floating-point op is precise unless its call has all of `reassoc nnan ninf nsz arcp afn`.
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK: %plain = call float @dx.op.unary.f32(i32 13, float %x) #{{[0-9]+}}, !dx.precise [[ONE:![0-9]+]]
; CHECK-NEXT: %some = call float @dx.op.unary.f32(i32 13, float %x) #{{[0-9]+}}, !dx.precise [[ONE]]
; CHECK-NEXT: %all = call float @dx.op.unary.f32(i32 13, float %x) #{{[0-9]+$}}
; CHECK: [[ONE]] = !{i32 1}
define void @f(float %x) {
  %plain = call float @llvm.sin(float %x)
  %some = call reassoc nnan ninf nsz arcp float @llvm.sin(float %x)
  %all = call reassoc nnan ninf nsz arcp afn float @llvm.sin(float %x)
  ret void
}
