; An intrinsic without an op is written with those that have one. An add with carry has its own.
; RUN: dxil-opt -S -passes=dxil-expand-operations -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK-LABEL: define i32 @leading_zeros(
; CHECK-NOT: @llvm.ctlz
; CHECK: @llvm.dx.firstbituhigh.i32(i32 %x)
define i32 @leading_zeros(i32 %x) {
  %result = call i32 @llvm.ctlz(i32 %x, i1 false)
  ret i32 %result
}

; CHECK-LABEL: define i1 @carry(
; CHECK-NEXT: %pair = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %x, i32 %y)
define i1 @carry(i32 %x, i32 %y) {
  %pair = call { i32, i1 } @llvm.uadd.with.overflow(i32 %x, i32 %y)
  %carry = extractvalue { i32, i1 } %pair, 1
  ret i1 %carry
}

; CHECK-LABEL: define i1 @wide_carry(
; CHECK-NEXT: [[SUM:%.*]] = add i64 %x, %y
; CHECK-NEXT: [[CARRY:%.*]] = icmp ult i64 [[SUM]], %x
; CHECK-NEXT: ret i1 [[CARRY]]
define i1 @wide_carry(i64 %x, i64 %y) {
  %pair = call { i64, i1 } @llvm.uadd.with.overflow(i64 %x, i64 %y)
  %carry = extractvalue { i64, i1 } %pair, 1
  ret i1 %carry
}
