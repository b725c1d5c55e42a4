; A length that is not constant gives a loop.
; RUN: dxil-opt -S -passes=dxil-mem-intrinsics -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not=llvm.memset

; CHECK: phi i32
; CHECK: store i8 %byte, ptr
; CHECK: br {{.*}}label
define void @f(ptr %p, i8 %byte, i32 %length) {
  call void @llvm.memset(ptr %p, i8 %byte, i32 %length, i1 false)
  ret void
}
