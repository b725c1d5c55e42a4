; A lane of a load that is chosen at run time is read from an array.
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.0-compute %s | FileCheck %s --implicit-check-not=extractelement --implicit-check-not=insertelement

%Buffer = type target("dx.TypedBuffer", <2 x float>, 0, 0, 0)

; CHECK: [[X:%.*]] = extractvalue %dx.types.ResRet.f32 %load, 0
; CHECK-NEXT: [[Y:%.*]] = extractvalue %dx.types.ResRet.f32 %load, 1
; CHECK-NEXT: [[ARRAY:%.*]] = alloca [2 x float]
; CHECK-NEXT: [[FIRST:%.*]] = getelementptr inbounds [2 x float], ptr [[ARRAY]], i32 0, i32 0
; CHECK-NEXT: store float [[X]], ptr [[FIRST]]
; CHECK-NEXT: [[SECOND:%.*]] = getelementptr inbounds [2 x float], ptr [[ARRAY]], i32 0, i32 1
; CHECK-NEXT: store float [[Y]], ptr [[SECOND]]
; CHECK-NEXT: %lane = and i32 %i, 1
; CHECK-NEXT: [[CELL:%.*]] = getelementptr inbounds [2 x float], ptr [[ARRAY]], i32 0, i32 %lane
; CHECK-NEXT: %value = load float, ptr [[CELL]]
define float @f(i32 %i) {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %load = call { <2 x float>, i1 } @llvm.dx.resource.load.typedbuffer(%Buffer %buffer, i32 0)
  %data = extractvalue { <2 x float>, i1 } %load, 0
  %lane = and i32 %i, 1
  %value = extractelement <2 x float> %data, i32 %lane
  ret float %value
}
