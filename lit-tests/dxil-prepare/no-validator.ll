; Experimental attributes stay in a shader that asks for no validator, by version 0.0.
; RUN: dxil-opt -S -passes=dxil-prepare %s | FileCheck %s
; RUN: sed 's/i32 0, i32 0/i32 1, i32 8/' %s | dxil-opt -S -passes=dxil-prepare | FileCheck %s --check-prefix=VALIDATED

target triple = "dxil-pc-shadermodel6.6-compute"

; CHECK: attributes #0 = { nounwind "exp-trial"="on" }
; VALIDATED: attributes #0 = { nounwind }
define void @main() nounwind "exp-trial"="on" "other"="x" {
  ret void
}

!dx.valver = !{!0}
!0 = !{i32 0, i32 0}
