; A `double` moves as its two words, and is never converted.
; RUN: dxil-opt -S -passes=amdgpu-lower-permutes %s | FileCheck %s --implicit-check-not=__ds_bpermute --implicit-check-not=fptrunc
target triple = "amdgcn-amd-amdhsa"

declare double @_Z13__ds_bpermuteld(i64, double)

; CHECK: [[ADDRESS:%.*]] = trunc i64 %address to i32
; CHECK-NEXT: [[BITS:%.*]] = bitcast double %x to i64
; CHECK-NEXT: [[LOW:%.*]] = trunc i64 [[BITS]] to i32
; CHECK-NEXT: [[SHIFTED:%.*]] = lshr i64 [[BITS]], 32
; CHECK-NEXT: [[HIGH:%.*]] = trunc i64 [[SHIFTED]] to i32
; CHECK-NEXT: [[NEW_LOW:%.*]] = call i32 @llvm.amdgcn.ds.bpermute(i32 [[ADDRESS]], i32 [[LOW]])
; CHECK-NEXT: [[NEW_HIGH:%.*]] = call i32 @llvm.amdgcn.ds.bpermute(i32 [[ADDRESS]], i32 [[HIGH]])
; CHECK-NEXT: [[BOTTOM:%.*]] = zext i32 [[NEW_LOW]] to i64
; CHECK-NEXT: [[WIDE:%.*]] = zext i32 [[NEW_HIGH]] to i64
; CHECK-NEXT: [[TOP:%.*]] = shl i64 [[WIDE]], 32
; CHECK-NEXT: [[JOINED:%.*]] = or i64 [[BOTTOM]], [[TOP]]
; CHECK-NEXT: bitcast i64 [[JOINED]] to double
define double @f(i64 %address, double %x) {
  %result = call double @_Z13__ds_bpermuteld(i64 %address, double %x)
  ret double %result
}
