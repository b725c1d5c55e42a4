; Recursion through another function is found too.
; RUN: not dxil-opt -S -passes=dxil-inline -mtriple=dxil-pc-shadermodel6.3-library %s 2>&1 | FileCheck %s

; CHECK: error: `ping` calls itself, and DXIL has no recursion
; CHECK: in function `pong`
define void @ping() {
  call void @pong()
  ret void
}

define internal void @pong() {
  call void @ping()
  ret void
}
