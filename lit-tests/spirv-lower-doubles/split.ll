; `splitdouble` becomes bitcasts and shuffles of at most four lanes: even words low, odd words high.
; RUN: dxil-opt -S -passes=spirv-lower-doubles -mtriple=spirv-unknown-vulkan1.3-library %s | FileCheck %s --implicit-check-not=llvm.dx --implicit-check-not='<{{[5-9]}} x'

; RUN: not llc -mtriple=spirv-unknown-vulkan1.3-library %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=STOCK
; RUN: dxil-opt -S -mtriple=spirv-unknown-vulkan1.3-library %s | llc -filetype=obj -o %t.vulkan.spv
; RUN: spirv-val %t.vulkan.spv
; RUN: dxil-opt -S -mtriple=spirv64-unknown-unknown %s | llc -O0 -filetype=obj -o %t.opencl.spv
; RUN: spirv-val %t.opencl.spv
; STOCK: Intrinsic selection not implemented

; CHECK-LABEL: define i32 @one(
; CHECK-NEXT: [[WORDS:%.*]] = bitcast double %d to <2 x i32>
; CHECK-NEXT: [[LOW:%.*]] = extractelement <2 x i32> [[WORDS]], i32 0
; CHECK-NEXT: [[HIGH:%.*]] = extractelement <2 x i32> [[WORDS]], i32 1
; CHECK-NEXT: sub i32 [[LOW]], [[HIGH]]
define i32 @one(double %d) {
  %pair = call { i32, i32 } @llvm.dx.splitdouble(double %d)
  %low = extractvalue { i32, i32 } %pair, 0
  %high = extractvalue { i32, i32 } %pair, 1
  %difference = sub i32 %low, %high
  ret i32 %difference
}

; CHECK-LABEL: define <2 x i32> @two(
; CHECK-NEXT: [[WORDS:%.*]] = bitcast <2 x double> %d to <4 x i32>
; CHECK-NEXT: [[LOW:%.*]] = shufflevector <4 x i32> [[WORDS]], <4 x i32> poison, <2 x i32> <i32 0, i32 2>
; CHECK-NEXT: shufflevector <4 x i32> [[WORDS]], <4 x i32> poison, <2 x i32> <i32 1, i32 3>
; CHECK-NEXT: ret <2 x i32> [[LOW]]
define <2 x i32> @two(<2 x double> %d) {
  %pair = call { <2 x i32>, <2 x i32> } @llvm.dx.splitdouble(<2 x double> %d)
  %low = extractvalue { <2 x i32>, <2 x i32> } %pair, 0
  ret <2 x i32> %low
}

; Two lanes and one, padded so that the operands of the shuffles match.
; CHECK-LABEL: define <3 x i32> @three(
; CHECK-NEXT: [[XY:%.*]] = shufflevector <3 x double> %d, <3 x double> poison, <2 x i32> <i32 0, i32 1>
; CHECK-NEXT: [[FIRST:%.*]] = bitcast <2 x double> [[XY]] to <4 x i32>
; CHECK-NEXT: [[Z:%.*]] = extractelement <3 x double> %d, i32 2
; CHECK-NEXT: [[LAST:%.*]] = bitcast double [[Z]] to <2 x i32>
; CHECK-NEXT: [[PADDED:%.*]] = shufflevector <2 x i32> [[LAST]], <2 x i32> poison, <4 x i32> <i32 0, i32 1, i32 0, i32 1>
; CHECK-NEXT: shufflevector <4 x i32> [[FIRST]], <4 x i32> [[PADDED]], <3 x i32> <i32 0, i32 2, i32 4>
; CHECK-NEXT: [[HIGH:%.*]] = shufflevector <4 x i32> [[FIRST]], <4 x i32> [[PADDED]], <3 x i32> <i32 1, i32 3, i32 5>
; CHECK-NEXT: ret <3 x i32> [[HIGH]]
define <3 x i32> @three(<3 x double> %d) {
  %pair = call { <3 x i32>, <3 x i32> } @llvm.dx.splitdouble(<3 x double> %d)
  %high = extractvalue { <3 x i32>, <3 x i32> } %pair, 1
  ret <3 x i32> %high
}

; CHECK-LABEL: define <4 x i32> @four(
; CHECK: [[FIRST:%.*]] = bitcast <2 x double> %{{.*}} to <4 x i32>
; CHECK-NEXT: [[ZW:%.*]] = shufflevector <4 x double> %d, <4 x double> poison, <2 x i32> <i32 2, i32 3>
; CHECK-NEXT: [[LAST:%.*]] = bitcast <2 x double> [[ZW]] to <4 x i32>
; CHECK-NEXT: shufflevector <4 x i32> [[FIRST]], <4 x i32> [[LAST]], <4 x i32> <i32 0, i32 2, i32 4, i32 6>
; CHECK-NEXT: [[HIGH:%.*]] = shufflevector <4 x i32> [[FIRST]], <4 x i32> [[LAST]], <4 x i32> <i32 1, i32 3, i32 5, i32 7>
; CHECK-NEXT: ret <4 x i32> [[HIGH]]
define <4 x i32> @four(<4 x double> %d) {
  %pair = call { <4 x i32>, <4 x i32> } @llvm.dx.splitdouble(<4 x double> %d)
  %high = extractvalue { <4 x i32>, <4 x i32> } %pair, 1
  ret <4 x i32> %high
}
