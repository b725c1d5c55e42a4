; A load from a constant buffer takes its field from the row that holds it.
; RUN: dxil-opt -S -passes=dxil-resource-access -mtriple=dxil-pc-shadermodel6.6-compute %s | FileCheck %s --implicit-check-not=getpointer

%Constants = type target("dx.CBuffer", <{ [4 x <4 x float>] }>)

; CHECK-LABEL: define float @fixed(
; CHECK: [[ROW:%.*]] = call { float, float, float, float } @llvm.dx.resource.load.cbufferrow.4.{{.*}} %constants, i32 1)
; CHECK-NEXT: [[FIELD:%.*]] = extractvalue { float, float, float, float } [[ROW]], 2
; CHECK-NEXT: ret float [[FIELD]]
define float @fixed() {
  %constants = call %Constants @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %member = call ptr addrspace(2) @llvm.dx.resource.getpointer(%Constants %constants, i32 24)
  %x = load float, ptr addrspace(2) %member
  ret float %x
}

; CHECK-LABEL: define double @indexed(
; CHECK: [[ROW:%.*]] = call { double, double } @llvm.dx.resource.load.cbufferrow.2.{{.*}} %constants, i32 %i)
; CHECK-NEXT: extractvalue { double, double } [[ROW]], 1
define double @indexed(i32 %i) {
  %constants = call %Constants @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %array = call ptr addrspace(2) @llvm.dx.resource.getpointer(%Constants %constants, i32 0)
  %member = getelementptr [2 x double], ptr addrspace(2) %array, i32 %i, i32 1
  %x = load double, ptr addrspace(2) %member
  ret double %x
}
