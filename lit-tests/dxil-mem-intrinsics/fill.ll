; A fill repeats its byte through each element.
; RUN: dxil-opt -S -passes=dxil-mem-intrinsics -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not=llvm.memset

; CHECK-COUNT-2: store i32 16843009, ptr
; CHECK-NEXT: ret void
define void @f() {
  %array = alloca [2 x i32]
  call void @llvm.memset(ptr align 4 %array, i8 1, i32 8, i1 false)
  ret void
}
