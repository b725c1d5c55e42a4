; A typed load extracts only the lanes that are used, each once, and rebuilds a vector only on need.
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.0-compute %s | FileCheck %s

%Buffer = type target("dx.TypedBuffer", <4 x float>, 0, 0, 0)

; CHECK-LABEL: define float @some_lanes(
; CHECK: %load = call %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32 68, %dx.types.Handle %buffer, i32 %i, i32 undef)
; CHECK-NEXT: [[Z:%.*]] = extractvalue %dx.types.ResRet.f32 %load, 2
; CHECK-NEXT: %square = fmul float [[Z]], [[Z]]
define float @some_lanes(i32 %i) {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %load = call { <4 x float>, i1 } @llvm.dx.resource.load.typedbuffer(%Buffer %buffer, i32 %i)
  %data = extractvalue { <4 x float>, i1 } %load, 0
  %z = extractelement <4 x float> %data, i32 2
  %again = extractelement <4 x float> %data, i32 2
  %square = fmul float %z, %again
  ret float %square
}

; CHECK-LABEL: define <4 x float> @whole(
; CHECK-COUNT-4: extractvalue %dx.types.ResRet.f32 %load, {{[0-3]}}
; CHECK-NEXT: insertelement <4 x float> poison, float %1, i32 0
; CHECK-NEXT: insertelement <4 x float> %5, float %2, i32 1
; CHECK-NEXT: insertelement <4 x float> %6, float %3, i32 2
; CHECK-NEXT: insertelement <4 x float> %7, float %4, i32 3
define <4 x float> @whole() {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %load = call { <4 x float>, i1 } @llvm.dx.resource.load.typedbuffer(%Buffer %buffer, i32 0)
  %data = extractvalue { <4 x float>, i1 } %load, 0
  ret <4 x float> %data
}
