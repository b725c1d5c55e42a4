; One lane of a typed element is reached through the whole element.
; RUN: dxil-opt -S -passes=dxil-resource-access -mtriple=dxil-pc-shadermodel6.6-compute %s | FileCheck %s --implicit-check-not=getpointer

%Buffer = type target("dx.TypedBuffer", <4 x float>, 1, 0, 0)

; CHECK-LABEL: define float @load(
; CHECK: [[DATA:%.*]] = extractvalue { <4 x float>, i1 } %{{.*}}, 0
; CHECK-NEXT: [[Y:%.*]] = extractelement <4 x float> [[DATA]], i32 1
; CHECK-NEXT: ret float [[Y]]
define float @load() {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer(%Buffer %buffer, i32 0)
  %lane = getelementptr i8, ptr %element, i32 4
  %y = load float, ptr %lane
  ret float %y
}

; CHECK-LABEL: define void @store(
; CHECK: [[DATA:%.*]] = extractvalue { <4 x float>, i1 } %{{.*}}, 0
; CHECK-NEXT: [[NEW:%.*]] = insertelement <4 x float> [[DATA]], float %x, i32 %i
; CHECK-NEXT: call void @llvm.dx.resource.store.typedbuffer.{{.*}} %buffer, i32 0, <4 x float> [[NEW]])
define void @store(i32 %i, float %x) {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer(%Buffer %buffer, i32 0)
  %lane = getelementptr <4 x float>, ptr %element, i32 0, i32 %i
  store float %x, ptr %lane
  ret void
}
