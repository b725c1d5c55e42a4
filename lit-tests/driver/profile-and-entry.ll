; -T gives IR its stage and shader model, and -E its entry point.
; RUN: dxil-opt %s -T cs_6_2 -E second -o %t.dxil && %validate %t.dxil
; RUN: dxil-opt -S %t.dxil | FileCheck %s --check-prefix=SECOND
; SECOND: target triple = "dxil-pc-shadermodel6.2-compute"
; SECOND-NOT: @first
; SECOND: define void @second()
; SECOND: !{i32 2, i32 1, i32 1}

; A function without attributes gets the profile's stage.
; RUN: dxil-opt %s -T ps_6_0 -E plain -o %t.dxil && %validate %t.dxil
; RUN: dxil-opt -S %t.dxil | FileCheck %s --check-prefix=PLAIN
; PLAIN: target triple = "dxil-pc-shadermodel6.0-pixel"
; PLAIN: define void @plain()

; RUN: dxil-opt %s -T lib_6_3 -S | FileCheck %s --check-prefix=LIBRARY
; LIBRARY-DAG: !{ptr @first, !"first",
; LIBRARY-DAG: !{ptr @second, !"second",

; RUN: not dxil-opt -S %s -T cs_6_0 2>&1 | FileCheck %s --check-prefix=WHICH
; WHICH: error: Non-library shader: One and only one entry expected
; WHICH: choose it with -E
; RUN: not dxil-opt -S %s -T cs_6_0 -E third 2>&1 | FileCheck %s --check-prefix=MISSING
; MISSING: error: the module defines no function `third` to be the entry point
; MISSING: note: its entry points are `first`, `second`
; RUN: not dxil-opt -S %s -T vs_6_0 -E first 2>&1 | FileCheck %s --check-prefix=STAGE
; STAGE: error: Shader stage 'cs' for entry 'first' different from specified target profile 'vertex'

define void @first() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}

define void @second() "hlsl.shader"="compute" "hlsl.numthreads"="2,1,1" {
  ret void
}

define void @plain() {
  ret void
}
