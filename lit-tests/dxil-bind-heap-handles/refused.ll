; A call of the wrong type is refused with the right one.
; RUN: not dxil-opt -S -passes=dxil-bind-heap-handles %s 2>&1 | FileCheck %s

; CHECK: error: `llvm.dx.resource.handlefromheap` has no form `target("dx.Sampler", 0) (i64)`
; CHECK: help: `llvm.dx.resource.handlefromheap` has the type `H (i32 index)`
define void @f() {
  %sampler = call target("dx.Sampler", 0) @llvm.dx.resource.handlefromheap(i64 3)
  ret void
}
