; LLVM 22 does not know these intrinsics, so their types are checked here.
; RUN: not dxil-opt -S -passes=dxil-expand-accesses -mtriple=dxil-pc-shadermodel6.6-library %s 2>&1 | FileCheck %s

declare float @llvm.dx.interlocked.or.f32.p0(ptr, float)

; CHECK: error: `llvm.dx.interlocked.or` takes a pointer, then integers of its result's type
define void @f(ptr %p) {
  %old = call float @llvm.dx.interlocked.or.f32.p0(ptr %p, float 1.0)
  ret void
}
