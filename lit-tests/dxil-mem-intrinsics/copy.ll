; A copy of constant length becomes loads and stores of the objects' elements.
; RUN: dxil-opt -S -passes=dxil-mem-intrinsics -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not=llvm.memcpy

; CHECK-LABEL: define void @f(
; CHECK: [[FIRST:%.*]] = load float, ptr %from
; CHECK: store float [[FIRST]], ptr %to
; CHECK: [[SECOND:%.*]] = load float, ptr
; CHECK: store float [[SECOND]], ptr
; CHECK-NEXT: ret void
define void @f() {
  %from = alloca [2 x float]
  %to = alloca [2 x float]
  call void @llvm.memcpy(ptr align 4 %to, ptr align 4 %from, i32 8, i1 false)
  ret void
}
