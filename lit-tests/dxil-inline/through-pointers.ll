; A call through a pointer becomes a choice among the inlined functions that it may reach.
; RUN: dxil-opt -S -passes=dxil-inline -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not=call

define internal i32 @increment(i32 %x) {
  %result = add i32 %x, 1
  ret i32 %result
}

define internal i32 @triple(i32 %x) {
  %result = mul i32 %x, 3
  ret i32 %result
}

; CHECK-LABEL: define i32 @f(
; CHECK-DAG: add i32 %x, 1
; CHECK-DAG: mul i32 %x, 3
define i32 @f(i1 %which, i32 %x) {
  %function = select i1 %which, ptr @increment, ptr @triple
  %result = call i32 %function(i32 %x)
  ret i32 %result
}
