; A permute reads each word from the lane at its byte address. A double needs no 64-bit integer.
; RUN: dxil-opt -S -passes=dxil-lane-permutes -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not='{{ }}i64' --implicit-check-not=__ds_bpermute

declare double @__ds_bpermute(i32, double)

; CHECK: [[LANE:%.*]] = lshr i32 %address, 2
; CHECK-NEXT: [[PAIR:%.*]] = call { i32, i32 } @llvm.dx.splitdouble.i32(double %x)
; CHECK-NEXT: [[LOW:%.*]] = extractvalue { i32, i32 } [[PAIR]], 0
; CHECK-NEXT: [[HIGH:%.*]] = extractvalue { i32, i32 } [[PAIR]], 1
; CHECK-NEXT: [[NEW_LOW:%.*]] = call i32 @llvm.dx.wave.readlane.i32(i32 [[LOW]], i32 [[LANE]])
; CHECK-NEXT: [[NEW_HIGH:%.*]] = call i32 @llvm.dx.wave.readlane.i32(i32 [[HIGH]], i32 [[LANE]])
; CHECK-NEXT: call double @llvm.dx.asdouble.i32(i32 [[NEW_LOW]], i32 [[NEW_HIGH]])
define double @f(i32 %address, double %x) {
  %result = call double @__ds_bpermute(i32 %address, double %x)
  ret double %result
}
