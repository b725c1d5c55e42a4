; A library that exports nothing is still a valid container.
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.3-library %s -o %t.dxil && %validate %t.dxil
; RUN: dxil-opt --dump %t.dxil | FileCheck %s
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.8-library %s -o %t.dxil && %validate %t.dxil

; CHECK: Profile: lib_6_3
; CHECK: RDAT
define internal void @hidden() {
  ret void
}
