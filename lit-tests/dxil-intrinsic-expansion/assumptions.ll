; An assumption is dropped, and its condition is left alone.
; RUN: dxil-opt -S -passes=dxil-intrinsic-expansion -mtriple=dxil-pc-shadermodel6.6-library %s | FileCheck %s

; CHECK: %small = icmp ult i32 %x, 8
; CHECK-NEXT: ret i32 %x
define i32 @f(i32 %x) {
  %small = icmp ult i32 %x, 8
  call void @llvm.assume(i1 %small)
  ret i32 %x
}
