; A choice between pointers into one buffer becomes a choice between indices.
; RUN: dxil-opt -S -passes=dxil-resource-access -mtriple=dxil-pc-shadermodel6.6-compute %s | FileCheck %s --implicit-check-not=getpointer --implicit-check-not='select i1 %c, ptr'

%Buffer = type target("dx.RawBuffer", i32, 1, 0)

; CHECK: [[INDEX:%.*]] = select i1 %c, i32 %i, i32 %j
; CHECK: call void @llvm.dx.resource.store.rawbuffer.{{.*}}, i32 [[INDEX]], i32 0, i32 7)
define void @f(i1 %c, i32 %i, i32 %j) {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %a = call ptr @llvm.dx.resource.getpointer(%Buffer %buffer, i32 %i)
  %b = call ptr @llvm.dx.resource.getpointer(%Buffer %buffer, i32 %j)
  %either = select i1 %c, ptr %a, ptr %b
  store i32 7, ptr %either
  ret void
}
