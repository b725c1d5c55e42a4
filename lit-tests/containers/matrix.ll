; DXC's libraries pass a matrix as a struct, which they move through memory of another type.

; RUN: dxil-opt -passes='default<O2>,dxil-pipeline' --filetype=obj %s -o %t.dxil && %validate %t.dxil
; RUN: dxil-opt -S %t.dxil | FileCheck %s --implicit-check-not=extractvalue --implicit-check-not=insertvalue

; CHECK: define float @last(i32
; CHECK: [[MATRIX:%.*]] = call %class.matrix.float.1.2 @make(
; CHECK: store volatile %class.matrix.float.1.2 [[MATRIX]], ptr [[OWN:%[0-9]+]]
; CHECK: getelementptr inbounds %class.matrix.float.1.2, ptr [[OWN]], i32 0, i32 0, i32 0

target triple = "dxil-pc-shadermodel6.3-library"

%class.matrix.float.1.2 = type { [1 x <2 x float>] }

declare %class.matrix.float.1.2 @make(i32) nounwind

define float @last(i32 %seed) {
  %slot = alloca <2 x float>
  %swapped = call i32 @llvm.bswap.i32(i32 %seed)
  %matrix = call %class.matrix.float.1.2 @make(i32 %swapped)
  store %class.matrix.float.1.2 %matrix, ptr %slot
  %vector = load <2 x float>, ptr %slot
  %last = extractelement <2 x float> %vector, i32 1
  ret float %last
}

!dx.shaderModel = !{!1}
!1 = !{!"lib", i32 6, i32 3}
!dx.entryPoints = !{!0}
!0 = !{null, !"", null, null, null}
