; `splitdouble` becomes op 102 for each of one to four lanes. Field 0 is the low word.
; RUN: dxil-opt -S -scalarizer -dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not=llvm.dx

; CHECK: %dx.types.splitdouble = type { i32, i32 }
; CHECK-LABEL: define i32 @one(
; CHECK-NEXT: %pair = call %dx.types.splitdouble @dx.op.splitDouble.f64(i32 102, double %d) #{{[0-9]+$}}
; CHECK-NEXT: %low = extractvalue %dx.types.splitdouble %pair, 0
; CHECK-NEXT: %high = extractvalue %dx.types.splitdouble %pair, 1
define i32 @one(double %d) {
  %pair = call { i32, i32 } @llvm.dx.splitdouble.i32(double %d)
  %low = extractvalue { i32, i32 } %pair, 0
  %high = extractvalue { i32, i32 } %pair, 1
  %difference = sub i32 %low, %high
  ret i32 %difference
}

; CHECK-LABEL: define void @two(
; CHECK: %pair.i0 = call %dx.types.splitdouble @dx.op.splitDouble.f64(i32 102, double %d.i0)
; CHECK: %pair.i1 = call %dx.types.splitdouble @dx.op.splitDouble.f64(i32 102, double %d.i1)
; CHECK-NEXT: ret void
define void @two(<2 x double> %d) {
  %pair = call { <2 x i32>, <2 x i32> } @llvm.dx.splitdouble(<2 x double> %d)
  ret void
}

; CHECK-LABEL: define i32 @three(
; CHECK-COUNT-3: @dx.op.splitDouble.f64(i32 102, double %d.i{{[0-2]}})
; CHECK: [[HIGH:%.*]] = extractvalue %dx.types.splitdouble %pair.i2, 1
; CHECK-NEXT: ret i32 [[HIGH]]
define i32 @three(<3 x double> %d) {
  %pair = call { <3 x i32>, <3 x i32> } @llvm.dx.splitdouble(<3 x double> %d)
  %high = extractvalue { <3 x i32>, <3 x i32> } %pair, 1
  %last = extractelement <3 x i32> %high, i32 2
  ret i32 %last
}

; CHECK-LABEL: define <4 x i32> @four(
; CHECK-COUNT-4: @dx.op.splitDouble.f64(i32 102, double %d.i{{[0-3]}})
; CHECK-COUNT-4: extractvalue %dx.types.splitdouble %pair.i{{[0-3]}}, 0
define <4 x i32> @four(<4 x double> %d) {
  %pair = call { <4 x i32>, <4 x i32> } @llvm.dx.splitdouble(<4 x double> %d)
  %low = extractvalue { <4 x i32>, <4 x i32> } %pair, 0
  ret <4 x i32> %low
}
