; A pointer into either of two buffers becomes a branch to an access of each.
; RUN: dxil-opt -S -passes=dxil-lower-memory -mtriple=dxil-pc-shadermodel6.6-compute %s | FileCheck %s --implicit-check-not=getpointer

%Buffer = type target("dx.RawBuffer", i32, 1, 0)

; CHECK: {{switch|br i1}}
; CHECK-COUNT-2: call void @llvm.dx.resource.store.rawbuffer.{{.*}}, i32 7)
define void @f(i1 %c) {
  %first = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %second = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %a = call ptr @llvm.dx.resource.getpointer(%Buffer %first, i32 0)
  %b = call ptr @llvm.dx.resource.getpointer(%Buffer %second, i32 0)
  %either = select i1 %c, ptr %a, ptr %b
  store i32 7, ptr %either
  ret void
}
