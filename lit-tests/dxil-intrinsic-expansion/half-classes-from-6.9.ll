; From shader model 6.9 on, the test of a half is left for its op. The pipeline still expands it
; where half is emulated.
; RUN: dxil-opt -S -passes=dxil-intrinsic-expansion %s | FileCheck %s
; RUN: dxil-opt -S %s | FileCheck %s --check-prefix=EMULATED --implicit-check-not=isSpecialFloat

target triple = "dxil-pc-shadermodel6.9-library"

; CHECK: call i1 @llvm.dx.isnan.f16(half %x)
; EMULATED-DAG: and i32 %{{.*}}, 31744
; EMULATED-DAG: and i32 %{{.*}}, 1023
define i1 @f(i32 %word) {
  %bits = trunc i32 %word to i16
  %x = bitcast i16 %bits to half
  %is = call i1 @llvm.dx.isnan(half %x)
  ret i1 %is
}

; Only the categories that have an op are left.
; CHECK-LABEL: @categories(
; CHECK: %normal = call i1 @llvm.is.fpclass.f16(half %x, i32 264)
; CHECK-NOT: call
; CHECK: ret
define i1 @categories(i32 %word) {
  %bits = trunc i32 %word to i16
  %x = bitcast i16 %bits to half
  %normal = call i1 @llvm.is.fpclass(half %x, i32 264)
  %zero = call i1 @llvm.is.fpclass(half %x, i32 96)
  %either = or i1 %normal, %zero
  ret i1 %either
}
