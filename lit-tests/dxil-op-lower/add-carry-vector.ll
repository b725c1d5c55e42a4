; A vector add with carry gives op 44 for each lane, and needs no 64-bit integers.
; RUN: dxil-opt -S -scalarizer -dxil-op-lower %s | FileCheck %s
; RUN: dxil-opt --filetype=null -passes=scalarizer,dxil-op-lower,print-dx-shader-flags %s 2>&1 | FileCheck %s --check-prefix=FLAGS
target triple = "dxil-pc-shadermodel6.3-library"

; FLAGS: Shader Flags Value: 0x00000000

; CHECK-LABEL: define <2 x i1> @carries(
; CHECK: %pair.i0 = call %dx.types.i32c @dx.op.binaryWithCarryOrBorrow.i32(i32 44, i32 %a.i0, i32 %b.i0)
; CHECK: %pair.i1 = call %dx.types.i32c @dx.op.binaryWithCarryOrBorrow.i32(i32 44, i32 %a.i1, i32 %b.i1)
; CHECK: [[FIRST:%.*]] = extractvalue %dx.types.i32c %pair.i0, 1
; CHECK: [[SECOND:%.*]] = extractvalue %dx.types.i32c %pair.i1, 1
; CHECK: insertelement <2 x i1> poison, i1 [[FIRST]], i64 0
; CHECK: insertelement <2 x i1> %{{.*}}, i1 [[SECOND]], i64 1
define <2 x i1> @carries(<2 x i32> %a, <2 x i32> %b) {
  %pair = call { <2 x i32>, <2 x i1> } @llvm.uadd.with.overflow(<2 x i32> %a, <2 x i32> %b)
  %carry = extractvalue { <2 x i32>, <2 x i1> } %pair, 1
  ret <2 x i1> %carry
}
