; Exports and imports pass numbers, vectors and pointers, 16-bit and 64-bit ones too.
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.3-library -Fc %t.ll %s -o %t.dxil && %validate %t.dxil
; RUN: FileCheck %s --implicit-check-not=define < %t.ll
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.8-library %s -o %t.dxil && %validate %t.dxil

declare <2 x float> @imported(<2 x float>, i1)
declare void @unused_import()

; CHECK: define <2 x float> @vectors(<4 x float> %x, i1 %flag)
; CHECK: call <2 x float> @imported(
define <2 x float> @vectors(<4 x float> %x, i1 %flag) {
  %part = shufflevector <4 x float> %x, <4 x float> poison, <2 x i32> <i32 3, i32 0>
  %result = call <2 x float> @imported(<2 x float> %part, i1 %flag)
  ret <2 x float> %result
}

; CHECK: define half @narrow(half %x, i16 %n)
; CHECK: fmul half
define half @narrow(half %x, i16 %n) {
  %factor = sitofp i16 %n to half
  %result = fmul half %x, %factor
  ret half %result
}

; CHECK: define double @wide(i64 %n)
define double @wide(i64 %n) {
  %result = uitofp i64 %n to double
  ret double %result
}

; CHECK: define void @pointers(ptr %to, ptr %from, i32 %i)
define void @pointers(ptr %to, ptr %from, i32 %i) {
  %cell = getelementptr float, ptr %from, i32 %i
  %x = load <2 x float>, ptr %cell
  store <2 x float> %x, ptr %to
  ret void
}

; One export that calls another gets a copy of it.
; CHECK: define double @calls_export()
; CHECK-NEXT: ret double 2.0
define double @calls_export() {
  %result = call double @wide(i64 2)
  ret double %result
}
