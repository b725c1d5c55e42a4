; The back end fails on a pair that is used whole, so the pair is taken apart and rebuilt.
; RUN: not --crash llc %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=STOCK
; RUN: dxil-opt -S -passes=spirv-lower-carries %s | llc | FileCheck %s
; RUN: dxil-opt -S %s | llc -filetype=obj -o %t.spv && spirv-val %t.spv
target triple = "spirv-unknown-vulkan1.3-library"

; STOCK: Function return type does not match operand type of return inst
; CHECK: OpIAddCarry
; CHECK-COUNT-2: OpCompositeInsert
define { <2 x i32>, <2 x i1> } @f(<2 x i32> %a, <2 x i32> %b) {
  %pair = call { <2 x i32>, <2 x i1> } @llvm.uadd.with.overflow(<2 x i32> %a, <2 x i32> %b)
  ret { <2 x i32>, <2 x i1> } %pair
}
