; After the calls come all lanes of one field, then all of the next. Unused fields are not extracted.
; RUN: dxil-opt -S -passes=scalarizer %s | FileCheck %s

; CHECK-LABEL: define <2 x i32> @both(
; CHECK-NEXT: %d.i0 = extractelement <2 x double> %d, i64 0
; CHECK-NEXT: %pair.i0 = call { i32, i32 } @llvm.dx.splitdouble.i32(double %d.i0)
; CHECK-NEXT: %d.i1 = extractelement <2 x double> %d, i64 1
; CHECK-NEXT: %pair.i1 = call { i32, i32 } @llvm.dx.splitdouble.i32(double %d.i1)
; CHECK-NEXT: [[LOW0:%.*]] = extractvalue { i32, i32 } %pair.i0, 0
; CHECK-NEXT: [[LOW1:%.*]] = extractvalue { i32, i32 } %pair.i1, 0
; CHECK-NEXT: [[HIGH0:%.*]] = extractvalue { i32, i32 } %pair.i0, 1
; CHECK-NEXT: [[HIGH1:%.*]] = extractvalue { i32, i32 } %pair.i1, 1
; CHECK-NEXT: %difference.i0 = sub i32 [[LOW0]], [[HIGH0]]
; CHECK-NEXT: %difference.i1 = sub i32 [[LOW1]], [[HIGH1]]
define <2 x i32> @both(<2 x double> %d) {
  %pair = call { <2 x i32>, <2 x i32> } @llvm.dx.splitdouble(<2 x double> %d)
  %low = extractvalue { <2 x i32>, <2 x i32> } %pair, 0
  %high = extractvalue { <2 x i32>, <2 x i32> } %pair, 1
  %difference = sub <2 x i32> %low, %high
  ret <2 x i32> %difference
}

; CHECK-LABEL: define void @neither(
; CHECK: %pair.i1 = call
; CHECK-NEXT: ret void
define void @neither(<2 x double> %d) {
  %pair = call { <2 x i32>, <2 x i32> } @llvm.dx.splitdouble(<2 x double> %d)
  ret void
}
