; `asdouble` interleaves its words, at most four at a time, and casts them.
; RUN: dxil-opt -S -passes=spirv-lower-doubles -mtriple=spirv-unknown-vulkan1.3-library %s | FileCheck %s --implicit-check-not=llvm.dx --implicit-check-not='<{{[5-9]}} x'

; RUN: not llc -mtriple=spirv-unknown-vulkan1.3-library %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=STOCK
; RUN: dxil-opt -S -mtriple=spirv-unknown-vulkan1.3-library %s | llc -filetype=obj -o %t.vulkan.spv
; RUN: spirv-val %t.vulkan.spv
; RUN: dxil-opt -S -mtriple=spirv64-unknown-unknown %s | llc -O0 -filetype=obj -o %t.opencl.spv
; RUN: spirv-val %t.opencl.spv
; STOCK: Intrinsic selection not implemented

; CHECK-LABEL: define double @one(
; CHECK-NEXT: [[LOW:%.*]] = insertelement <2 x i32> poison, i32 %low, i32 0
; CHECK-NEXT: [[WORDS:%.*]] = insertelement <2 x i32> [[LOW]], i32 %high, i32 1
; CHECK-NEXT: bitcast <2 x i32> [[WORDS]] to double
define double @one(i32 %low, i32 %high) {
  %d = call double @llvm.dx.asdouble(i32 %low, i32 %high)
  ret double %d
}

; CHECK-LABEL: define <2 x double> @two(
; CHECK-NEXT: [[WORDS:%.*]] = shufflevector <2 x i32> %low, <2 x i32> %high, <4 x i32> <i32 0, i32 2, i32 1, i32 3>
; CHECK-NEXT: bitcast <4 x i32> [[WORDS]] to <2 x double>
define <2 x double> @two(<2 x i32> %low, <2 x i32> %high) {
  %d = call <2 x double> @llvm.dx.asdouble(<2 x i32> %low, <2 x i32> %high)
  ret <2 x double> %d
}

; CHECK-LABEL: define <3 x double> @three(
; CHECK-NEXT: shufflevector <3 x i32> %low, <3 x i32> %high, <4 x i32> <i32 0, i32 3, i32 1, i32 4>
; CHECK: [[LAST:%.*]] = shufflevector <3 x i32> %low, <3 x i32> %high, <2 x i32> <i32 2, i32 5>
; CHECK-NEXT: [[Z:%.*]] = bitcast <2 x i32> [[LAST]] to double
; CHECK-NEXT: insertelement <3 x double> %{{.*}}, double [[Z]], i32 2
define <3 x double> @three(<3 x i32> %low, <3 x i32> %high) {
  %d = call <3 x double> @llvm.dx.asdouble(<3 x i32> %low, <3 x i32> %high)
  ret <3 x double> %d
}

; CHECK-LABEL: define <4 x double> @four(
; CHECK-NEXT: shufflevector <4 x i32> %low, <4 x i32> %high, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
; CHECK-NEXT: [[XY:%.*]] = bitcast
; CHECK-NEXT: shufflevector <4 x i32> %low, <4 x i32> %high, <4 x i32> <i32 2, i32 6, i32 3, i32 7>
; CHECK-NEXT: [[ZW:%.*]] = bitcast
; CHECK-NEXT: shufflevector <2 x double> [[XY]], <2 x double> [[ZW]], <4 x i32> <i32 0, i32 1, i32 2, i32 3>
define <4 x double> @four(<4 x i32> %low, <4 x i32> %high) {
  %d = call <4 x double> @llvm.dx.asdouble(<4 x i32> %low, <4 x i32> %high)
  ret <4 x double> %d
}
