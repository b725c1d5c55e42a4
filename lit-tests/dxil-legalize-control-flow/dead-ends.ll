; A trap, `unreachable` and a loop that only spins all end the thread.
; RUN: dxil-opt -S -passes=dxil-legalize-control-flow -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not=unreachable --implicit-check-not=llvm.trap

; CHECK-LABEL: define i32 @fail(
; CHECK-NEXT: ret i32 0
define i32 @fail() {
  call void @llvm.trap()
  unreachable
}

; CHECK-LABEL: define void @spin(
; CHECK-NOT: br
; CHECK: ret void
define void @spin() {
  br label %again
again:
  br label %again
}
