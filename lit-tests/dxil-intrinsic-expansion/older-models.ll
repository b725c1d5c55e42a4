; A packed dot product is expanded only before shader model 6.4, which has an op for it.
; RUN: dxil-opt -S -passes=dxil-intrinsic-expansion -mtriple=dxil-pc-shadermodel6.3-compute %s | FileCheck %s --implicit-check-not=llvm.dx.dot4add
; RUN: dxil-opt -S -passes=dxil-intrinsic-expansion -mtriple=dxil-pc-shadermodel6.4-compute %s | FileCheck %s --check-prefix=NATIVE

; CHECK: sext i8
; CHECK-COUNT-4: call i32 @llvm.dx.imad.i32(
; NATIVE: %sum = call i32 @llvm.dx.dot4add.i8packed(
define i32 @f(i32 %x, i32 %y) {
  %sum = call i32 @llvm.dx.dot4add.i8packed(i32 0, i32 %x, i32 %y)
  ret i32 %sum
}
