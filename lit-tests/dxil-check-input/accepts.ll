; A sound module passes unchanged.
; RUN: dxil-opt -S -passes=dxil-check-input -mtriple=dxil-pc-shadermodel6.6-compute %s | FileCheck %s

; CHECK: define void @main() #0 {
; CHECK-NEXT: %unused = add i32 1, 2
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %unused = add i32 1, 2
  ret void
}
