; Vectors and structs become scalars, through selects too, and only the parts that are used remain.
; RUN: dxil-opt -S -passes=dxil-split-values -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not=insertvalue --implicit-check-not=insertelement --implicit-check-not=shufflevector

; CHECK-LABEL: define float @f(
; CHECK-NEXT: [[SUM:%.*]] = fadd float %x, 2.0
; CHECK-NEXT: [[CHOSEN:%.*]] = select i1 %c, float [[SUM]], float 0.0
; CHECK-NEXT: ret float [[CHOSEN]]
define float @f(i1 %c, float %x) {
  %one = insertelement <2 x float> poison, float %x, i32 0
  %both = shufflevector <2 x float> %one, <2 x float> poison, <2 x i32> zeroinitializer
  %sum = fadd <2 x float> %both, <float 1.0, float 2.0>
  %record = insertvalue { i32, <2 x float> } poison, <2 x float> %sum, 1
  %chosen = select i1 %c, { i32, <2 x float> } %record, { i32, <2 x float> } zeroinitializer
  %vector = extractvalue { i32, <2 x float> } %chosen, 1
  %result = extractelement <2 x float> %vector, i32 1
  ret float %result
}
