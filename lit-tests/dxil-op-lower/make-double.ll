; `asdouble` becomes op 101 for each of one to four lanes, the low word first.
; RUN: dxil-opt -S -scalarizer -dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not=llvm.dx --implicit-check-not=@dx.op.makeDouble

; CHECK-LABEL: define double @one(
; CHECK-NEXT: %d = call double @dx.op.makeDouble.f64(i32 101, i32 %low, i32 %high)
define double @one(i32 %low, i32 %high) {
  %d = call double @llvm.dx.asdouble.i32(i32 %low, i32 %high)
  ret double %d
}

; CHECK-LABEL: define <2 x double> @two(
; CHECK: %d.i0 = call double @dx.op.makeDouble.f64(i32 101, i32 %low.i0, i32 %high.i0)
; CHECK: %d.i1 = call double @dx.op.makeDouble.f64(i32 101, i32 %low.i1, i32 %high.i1)
define <2 x double> @two(<2 x i32> %low, <2 x i32> %high) {
  %d = call <2 x double> @llvm.dx.asdouble(<2 x i32> %low, <2 x i32> %high)
  ret <2 x double> %d
}

; CHECK-LABEL: define <3 x double> @three(
; CHECK-COUNT-3: call double @dx.op.makeDouble.f64(i32 101, i32 %low.i{{[0-2]}}, i32 %high.i{{[0-2]}})
define <3 x double> @three(<3 x i32> %low, <3 x i32> %high) {
  %d = call <3 x double> @llvm.dx.asdouble(<3 x i32> %low, <3 x i32> %high)
  ret <3 x double> %d
}

; CHECK-LABEL: define <4 x double> @four(
; CHECK-COUNT-4: call double @dx.op.makeDouble.f64(i32 101, i32 %low.i{{[0-3]}}, i32 %high.i{{[0-3]}})
define <4 x double> @four(<4 x i32> %low, <4 x i32> %high) {
  %d = call <4 x double> @llvm.dx.asdouble(<4 x i32> %low, <4 x i32> %high)
  ret <4 x double> %d
}

; CHECK: declare double @dx.op.makeDouble.f64(i32, i32, i32)
