; A scalar or a vector add with carry is one `OpIAddCarry`, for Vulkan and for OpenCL.
; RUN: dxil-opt -S -mtriple=spirv-unknown-vulkan1.3-library %s -o %t.vulkan.ll
; RUN: llc %t.vulkan.ll -o - | FileCheck %s --implicit-check-not=OpIAddCarry --implicit-check-not='OpTypeInt 64'
; RUN: llc %t.vulkan.ll -filetype=obj -o %t.spv && spirv-val %t.spv
; RUN: dxil-opt -S -passes=spirv-lower-carries -mtriple=spirv64-unknown-unknown %s -o %t.opencl.ll
; RUN: llc -O0 %t.opencl.ll -o - | FileCheck %s --implicit-check-not=OpIAddCarry
; RUN: llc -O0 %t.opencl.ll -filetype=obj -o %t.spv && spirv-val %t.spv

; CHECK-DAG: [[WORD:%[0-9]+]] = OpTypeInt 32 0
; CHECK-DAG: [[VECTOR:%[0-9]+]] = OpTypeVector [[WORD]] 4
; CHECK-DAG: [[WORDS:%[0-9]+]] = OpTypeStruct [[WORD]] [[WORD]]
; CHECK-DAG: [[VECTORS:%[0-9]+]] = OpTypeStruct [[VECTOR]] [[VECTOR]]

; CHECK: OpIAddCarry [[WORDS]]
define i32 @scalar(i32 %a, i32 %b) {
  %pair = call { i32, i1 } @llvm.uadd.with.overflow(i32 %a, i32 %b)
  %carry = extractvalue { i32, i1 } %pair, 1
  %word = zext i1 %carry to i32
  ret i32 %word
}

; CHECK: OpIAddCarry [[VECTORS]]
define <4 x i32> @vector(<4 x i32> %a, <4 x i32> %b) {
  %pair = call { <4 x i32>, <4 x i1> } @llvm.uadd.with.overflow(<4 x i32> %a, <4 x i32> %b)
  %carry = extractvalue { <4 x i32>, <4 x i1> } %pair, 1
  %words = zext <4 x i1> %carry to <4 x i32>
  ret <4 x i32> %words
}
