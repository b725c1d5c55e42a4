; A mask is written as one record of data, since dxil-spirv takes any other form for zeros.

; RUN: dxil-opt %s -o %t.dxil && %validate %t.dxil
; RUN: %python %S/Inputs/change.py %t.dxil %t.bc bitcode DXIL && llvm-bcanalyzer -dump %t.bc | FileCheck %s
; CHECK: <DATA op0=2 op1=1 op2=0/>

target triple = "dxil-pc-shadermodel6.9-library"

define <3 x float> @reverse(<3 x float> %v) {
  %reversed = shufflevector <3 x float> %v, <3 x float> undef, <3 x i32> <i32 2, i32 1, i32 0>
  ret <3 x float> %reversed
}

!dx.shaderModel = !{!0}
!dx.version = !{!1}
!dx.valver = !{!1}
!dx.entryPoints = !{!2}
!0 = !{!"lib", i32 6, i32 9}
!1 = !{i32 1, i32 9}
!2 = !{null, !"", null, null, null}
