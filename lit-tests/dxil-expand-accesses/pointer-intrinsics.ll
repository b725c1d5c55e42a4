; Intrinsics that take pointers leave plain accesses behind.
; RUN: dxil-opt -S -passes=dxil-expand-accesses -mtriple=dxil-pc-shadermodel6.6-library %s | FileCheck %s --implicit-check-not='call {{.*}}@llvm.'

declare i32 @llvm.dx.interlocked.umax.i32.p0(ptr, i32)

; CHECK-LABEL: define i32 @interlocked(
; CHECK-NEXT: %old = atomicrmw umax ptr %p, i32 7 monotonic
define i32 @interlocked(ptr %p) {
  %old = call i32 @llvm.dx.interlocked.umax.i32.p0(ptr %p, i32 7)
  ret i32 %old
}

; CHECK-LABEL: define void @masked(
; CHECK: [[CELL:%.*]] = getelementptr inbounds i32, ptr %p, i32 1
; CHECK-NEXT: store i32 6, ptr [[CELL]]
; CHECK-NEXT: ret void
define void @masked(ptr %p) {
  call void @llvm.masked.store(<2 x i32> <i32 5, i32 6>, ptr align 4 %p, <2 x i1> <i1 0, i1 1>)
  ret void
}
