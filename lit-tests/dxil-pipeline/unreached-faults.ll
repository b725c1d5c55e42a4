; Only what an entry point reaches can be an error.
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.0-compute -Fc %t.ll %s -o %t.dxil && %validate %t.dxil
; RUN: FileCheck %s --implicit-check-not=define --implicit-check-not=missing < %t.ll

declare void @missing(x86_fp80)

define void @unreached() {
  call void @unreached()
  call void @missing(x86_fp80 poison)
  call void asm "nop", ""()
  ret void
}

; CHECK: define void @main()
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}
