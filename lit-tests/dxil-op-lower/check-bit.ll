; The status is checked only where it is used, and then before the lanes are extracted.
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.0-compute %s | FileCheck %s

%Buffer = type target("dx.TypedBuffer", i32, 0, 0, 0)

; CHECK-LABEL: define i32 @used(
; CHECK: %load = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(
; CHECK-NEXT: [[STATUS:%.*]] = extractvalue %dx.types.ResRet.i32 %load, 4
; CHECK-NEXT: [[MAPPED:%.*]] = call i1 @dx.op.checkAccessFullyMapped.i32(i32 71, i32 [[STATUS]])
; CHECK-NEXT: [[DATA:%.*]] = extractvalue %dx.types.ResRet.i32 %load, 0
; CHECK-NEXT: select i1 [[MAPPED]], i32 [[DATA]], i32 0
define i32 @used() {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %load = call { i32, i1 } @llvm.dx.resource.load.typedbuffer(%Buffer %buffer, i32 0)
  %data = extractvalue { i32, i1 } %load, 0
  %mapped = extractvalue { i32, i1 } %load, 1
  %result = select i1 %mapped, i32 %data, i32 0
  ret i32 %result
}

; CHECK-LABEL: define void @unused(
; CHECK: %load = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(
; CHECK-NEXT: ret void
define void @unused() {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %load = call { i32, i1 } @llvm.dx.resource.load.typedbuffer(%Buffer %buffer, i32 0)
  %mapped = extractvalue { i32, i1 } %load, 1
  ret void
}
