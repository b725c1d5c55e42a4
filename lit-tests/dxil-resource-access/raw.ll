; GEPs add to a structured buffer's offset, and to a byte-address buffer's index.
; RUN: dxil-opt -S -passes=dxil-resource-access -mtriple=dxil-pc-shadermodel6.6-compute %s | FileCheck %s --implicit-check-not=getpointer --implicit-check-not=getelementptr

%Record = type { i32, <2 x float> }
%Records = type target("dx.RawBuffer", %Record, 0, 0)
%Bytes = type target("dx.RawBuffer", i8, 1, 0)

; CHECK: [[LOAD:%.*]] = call { <2 x float>, i1 } @llvm.dx.resource.load.rawbuffer.{{.*}} %records, i32 %i, i32 8)
; CHECK-NEXT: [[DATA:%.*]] = extractvalue { <2 x float>, i1 } [[LOAD]], 0
; CHECK-NEXT: [[ADDRESS:%.*]] = add i32 %i, 12
; CHECK-NEXT: call void @llvm.dx.resource.store.rawbuffer.{{.*}} %bytes, i32 [[ADDRESS]], i32 poison, <2 x float> [[DATA]])
define void @f(i32 %i) {
  %records = call %Records @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %bytes = call %Bytes @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %record = call ptr @llvm.dx.resource.getpointer(%Records %records, i32 %i)
  %field = getelementptr %Record, ptr %record, i32 0, i32 1
  %data = load <2 x float>, ptr %field
  %start = call ptr @llvm.dx.resource.getpointer(%Bytes %bytes, i32 %i)
  %later = getelementptr i32, ptr %start, i32 3
  store <2 x float> %data, ptr %later
  ret void
}
