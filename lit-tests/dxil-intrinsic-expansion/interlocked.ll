; Clang 23's `interlocked` intrinsics become relaxed atomic instructions.
; RUN: dxil-opt -S -passes=dxil-intrinsic-expansion -mtriple=dxil-pc-shadermodel6.6-compute %s | FileCheck %s

declare i32 @llvm.dx.interlocked.or.i32.p3(ptr addrspace(3), i32)
declare i64 @llvm.dx.interlocked.add.i64.p0(ptr, i64)

; CHECK: %or = atomicrmw or ptr addrspace(3) %shared, i32 1 monotonic
; CHECK-NEXT: %add = atomicrmw add ptr %element, i64 2 monotonic
define void @f(ptr addrspace(3) %shared, ptr %element) {
  %or = call i32 @llvm.dx.interlocked.or.i32.p3(ptr addrspace(3) %shared, i32 1)
  %add = call i64 @llvm.dx.interlocked.add.i64.p0(ptr %element, i64 2)
  ret void
}
