; Stores are not merged across a gap or a barrier.
; RUN: dxil-opt -S -passes=dxil-merge-accesses -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

%Records = type target("dx.RawBuffer", [4 x i32], 1, 0)

; CHECK: store.rawbuffer{{.*}}, i32 0, i32 0, i32 1)
; CHECK-NEXT: store.rawbuffer{{.*}}, i32 0, i32 8, i32 2)
; CHECK-NEXT: barrier
; CHECK-NEXT: store.rawbuffer{{.*}}, i32 0, i32 12, i32 3)
define void @f() {
  %buffer = call %Records @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call void @llvm.dx.resource.store.rawbuffer(%Records %buffer, i32 0, i32 0, i32 1)
  call void @llvm.dx.resource.store.rawbuffer(%Records %buffer, i32 0, i32 8, i32 2)
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  call void @llvm.dx.resource.store.rawbuffer(%Records %buffer, i32 0, i32 12, i32 3)
  ret void
}
