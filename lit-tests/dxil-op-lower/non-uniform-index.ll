; `nonuniformindex` anywhere in the computation of an index marks the handle, and is removed.
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.0-compute %s | FileCheck %s --implicit-check-not=nonuniformindex
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.6-compute %s | FileCheck %s --implicit-check-not=nonuniformindex

%Buffer = type target("dx.TypedBuffer", float, 1, 0, 0)

; CHECK: %twice = shl i32 %i, 1
; CHECK: %computed = call {{.*}}, i32 %twice, i1 true)
; CHECK: %stored = call {{.*}}, i32 %loaded, i1 true)
; CHECK: %uniform = call {{.*}}, i32 %i, i1 false)
define void @f(i32 %i) {
  %slot = alloca i32
  %marked = call i32 @llvm.dx.resource.nonuniformindex(i32 %i)
  %twice = shl i32 %marked, 1
  %computed = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 8, i32 %twice, ptr null)
  store i32 %marked, ptr %slot
  %loaded = load i32, ptr %slot
  %stored = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 8, i32 %loaded, ptr null)
  %uniform = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 8, i32 %i, ptr null)
  ret void
}
