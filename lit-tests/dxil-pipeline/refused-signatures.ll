; Each fault of a signature, or of a call that uses it, is named. The shader is right until `sed` damages it.
; RUN: dxil-opt %s -o %t.dxil && %validate %t.dxil
; DEFINE: %{refuse} = not dxil-opt -disable-output 2>&1 | FileCheck %s --check-prefix

; RUN: sed 's/"SV_Target", i32 9, i32 16/"COLOR", i32 9, i32 0/' %s | %{refuse}=STAGE
; STAGE: error: the output `COLOR` of a pixel shader has a semantic that this signature cannot have
; RUN: sed 's/"A"/"SV_Nothing"/' %s | %{refuse}=UNKNOWN
; UNKNOWN: error: no signature can hold the system value `SV_Nothing`
; RUN: sed 's/"A"/"SV_Position"/' %s | %{refuse}=KIND
; KIND: error: the input `SV_Position` needs the kind 3
; RUN: sed 's/"A", i32 9, i32 0/"SV_Position", i32 9, i32 3/' %s | %{refuse}=SHAPE
; SHAPE: error: the input `SV_Position` of a pixel shader must be four floats
; RUN: sed 's/"A"/"b"/' %s | %{refuse}=TWICE
; TWICE: error: the input `B` of a pixel shader appears twice
; RUN: sed 's/"A", i32 9/"A", i32 5/' %s | %{refuse}=MODE
; MODE: error: the input `A` of a pixel shader is an integer, which cannot be interpolated
; RUN: sed '/^!1/s/, i32 0}$/}/' %s | %{refuse}=SHORT
; SHORT: error: input 0 in `!dx.semantic.signatures` is malformed
; SHORT: help: it has 13 operands

; RUN: sed 's/i32 31, i8 2/i32 31, i8 3/; s/i32 1, i8 2/i32 1, i8 4/; s/!{!1, !2}/!{!1, !2, !4}/' %s | %{refuse}=FULL
; FULL: error: the input `C` does not fit the signature
; RUN: sed '/^!1/s/i32 -1, i8 -1/i32 5, i8 0/' %s | %{refuse}=PLACED
; PLACED: error: the input `A` must be at row 0, column 0, to link with DXC's stages

; RUN: sed 's/input(i32 0/input(i32 7/' %s | %{refuse}=ID
; ID: error: this call must name an input of `!dx.semantic.signatures` by a constant id
; RUN: sed 's/input(i32 0, i32 0/input(i32 1, i32 31/' %s | %{refuse}=ROW
; ROW: error: the input `B` ends with row 30
; RUN: sed 's/i8 0, i32 poison/i8 1, i32 poison/' %s | %{refuse}=COLUMN
; COLUMN: error: the input `A` ends with column 1, and this call must name some of its columns by a constant
; RUN: sed 's/x float/x half/' %s | %{refuse}=TYPE
; TYPE: error: the input `A` holds `float`, not `half`
; TYPE: error: the output `SV_Target` holds `float`, not `half`
; RUN: sed 's/"pixel" {/"pixel" "hlsl.numthreads"="1,1,1" {/' %s | %{refuse}=THREADS
; THREADS: error: a pixel shader has no "hlsl.numthreads"

target triple = "dxil-pc-shadermodel6.0-pixel"

define void @main() "hlsl.shader"="pixel" {
  %a = call <2 x float> @llvm.dx.load.input(i32 0, i32 0, i8 0, i32 poison)
  call void @llvm.dx.store.output(i32 0, i32 0, i8 0, <2 x float> %a)
  ret void
}

!dx.semantic.signatures = !{!0}
!0 = !{ptr @main, !{!1, !2}, !{!3}}
!1 = !{i32 0, !"A", i32 9, i32 0, !{i32 0}, i32 2, i32 1, i8 2, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!2 = !{i32 1, !"B", i32 9, i32 0, !5, i32 0, i32 31, i8 2, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!3 = !{i32 0, !"SV_Target", i32 9, i32 16, !{i32 0}, i32 0, i32 1, i8 2, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!4 = !{i32 2, !"C", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 2, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!5 = !{i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15,
       i32 16, i32 17, i32 18, i32 19, i32 20, i32 21, i32 22, i32 23, i32 24, i32 25, i32 26, i32 27, i32 28, i32 29, i32 30}
