; The pass needs no shader model, though the pipeline does.
; RUN: dxil-opt -S -dxil-resource-access -mtriple=dxil %s | FileCheck %s
; RUN: not dxil-opt -S -mtriple=dxil %s 2>&1 | FileCheck %s --check-prefix=WHOLE

%Constants = type target("dx.CBuffer", <{ <4 x i32>, i32, float }>)

; CHECK: [[ROW:%.*]] = call {{.*}} @llvm.dx.resource.load.cbufferrow.4.{{.*}} %handle, i32 1)
; CHECK: extractvalue { float, float, float, float } [[ROW]], 1
; WHOLE: error: the triple `dxil` names no shader model
define float @f() {
  %handle = call %Constants @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %pointer = call ptr addrspace(2) @llvm.dx.resource.getpointer(%Constants %handle, i32 20)
  %value = load float, ptr addrspace(2) %pointer
  ret float %value
}

; Without a model, nothing says that `half` must be read as a part of a word.
; CHECK: [[ROW:%.*]] = call {{.*}} @llvm.dx.resource.load.cbufferrow.8.{{.*}} %handle, i32 0)
; CHECK: extractvalue {{.*}} [[ROW]], 3
define half @g() {
  %handle = call %Constants @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %pointer = call ptr addrspace(2) @llvm.dx.resource.getpointer(%Constants %handle, i32 6)
  %value = load half, ptr addrspace(2) %pointer
  ret half %value
}
