; All errors reach the host's diagnostics, and it fails.

; RUN: not opt -load-pass-plugin=%plugin -passes=dxil-pipeline -disable-output %s 2>&1 | FileCheck %s
; RUN: not clang -fpass-plugin=%plugin --target=dxil-pc-shadermodel6.0-compute -S -emit-llvm %s -o %t.ll 2>&1 | FileCheck %s

; CHECK: error: {{.*}}`one`
; CHECK: in function `main`
; CHECK: error: {{.*}}`two`

target triple = "dxil-pc-shadermodel6.0-compute"

declare void @one()
declare void @two()

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  call void @one()
  call void @two()
  ret void
}
