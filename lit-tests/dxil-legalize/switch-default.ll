; A case stands in for a default that cannot be reached.
; RUN: dxil-opt -S -passes=dxil-legalize -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK: switch i32 %x, label %two [
; CHECK-NEXT: i32 1, label %one
; CHECK-NEXT: ]
define i32 @f(i32 %x) {
  switch i32 %x, label %never [ i32 1, label %one
                                i32 2, label %two ]
one:
  ret i32 10
two:
  ret i32 20
never:
  unreachable
}
