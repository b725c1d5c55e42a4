; A load or store of a whole typed element becomes one call.
; RUN: dxil-opt -S -passes=dxil-resource-access -mtriple=dxil-pc-shadermodel6.6-compute %s | FileCheck %s --implicit-check-not=getpointer

%Buffer = type target("dx.TypedBuffer", <4 x float>, 1, 0, 0)

; CHECK-LABEL: define void @whole(
; CHECK: [[LOAD:%.*]] = call { <4 x float>, i1 } @llvm.dx.resource.load.typedbuffer.{{.*}} %buffer, i32 %i)
; CHECK-NEXT: [[DATA:%.*]] = extractvalue { <4 x float>, i1 } [[LOAD]], 0
; CHECK-NEXT: %twice = fadd <4 x float> [[DATA]], [[DATA]]
; CHECK-NEXT: call void @llvm.dx.resource.store.typedbuffer.{{.*}} %buffer, i32 %i, <4 x float> %twice)
define void @whole(i32 %i) {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer(%Buffer %buffer, i32 %i)
  %data = load <4 x float>, ptr %element
  %twice = fadd <4 x float> %data, %data
  store <4 x float> %twice, ptr %element
  ret void
}
