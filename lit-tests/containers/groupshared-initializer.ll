; The threads of a group share the work of initializing, also where a record gives their number.

; RUN: dxil-opt %s -o %t.dxil -Fc - | FileCheck %s
; RUN: %validate %t.dxil

; CHECK: add {{.*}}i32 %{{.*}}, 24
; CHECK: call void @dx.op.barrier(

target triple = "dxil-pc-shadermodel6.0-compute"

@counts = internal addrspace(3) global [1000 x i32] zeroinitializer

define void @main() {
  %thread = call i32 @llvm.dx.thread.id(i32 0)
  %count = getelementptr [1000 x i32], ptr addrspace(3) @counts, i32 0, i32 %thread
  atomicrmw add ptr addrspace(3) %count, i32 1 monotonic
  ret void
}

!dx.entryPoints = !{!0}
!0 = !{ptr @main, !"main", null, null, !{i32 4, !{i32 4, i32 3, i32 2}}}
