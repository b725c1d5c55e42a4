; Constant operands fold to constant expressions, which the back end still takes.
; RUN: dxil-opt -S %s | llc | FileCheck %s
; RUN: dxil-opt -S %s | llc -filetype=obj -o %t.spv && spirv-val %t.spv
target triple = "spirv-unknown-vulkan1.3-library"

; CHECK: [[TWO:%[0-9]+]] = OpConstant %{{[0-9]+}} 2{{$}}
; CHECK: [[WORDS:%[0-9]+]] = OpBitcast %{{[0-9]+}} [[TWO]]
; CHECK: [[PADDED:%[0-9]+]] = OpVectorShuffle %{{[0-9]+}} [[WORDS]] %{{[0-9]+}} 0 1 0 1
; CHECK: OpVectorShuffle %{{[0-9]+}} %{{[0-9]+}} [[PADDED]] 1 3 5
define i32 @f() {
  %pair = call { <3 x i32>, <3 x i32> } @llvm.dx.splitdouble(<3 x double> <double 0.0, double 1.0, double 2.0>)
  %high = extractvalue { <3 x i32>, <3 x i32> } %pair, 1
  %last = extractelement <3 x i32> %high, i32 2
  ret i32 %last
}
