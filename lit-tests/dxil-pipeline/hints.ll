; Hints about a loop and a branch reach the container.
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.0-compute -Fc %t.ll %s -o %t.dxil && %validate %t.dxil
; RUN: FileCheck %s < %t.ll
; RUN: llvm-objcopy --dump-section=DXIL=%t.bc %t.dxil %t.copy
; RUN: opt -S --data-layout=e %t.bc | FileCheck %s --implicit-check-not=mustprogress

%Buffer = type target("dx.RawBuffer", i32, 1, 0)

; CHECK: br i1 {{.*}}, !dx.controlflow.hints
; CHECK: br i1 {{.*}}, !llvm.loop
; CHECK-DAG: !"dx.controlflow.hints", i32 1}
; CHECK-DAG: !{!"llvm.loop.unroll.count", i32 4}
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %idle = icmp eq i32 %id, 0
  br i1 %idle, label %done, label %loop, !hlsl.controlflow.hint !0
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.dx.resource.store.rawbuffer(%Buffer %buffer, i32 %i, i32 0, i32 %id)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %id
  br i1 %again, label %loop, label %done, !llvm.loop !1
done:
  ret void
}

!0 = !{!"hlsl.controlflow.hint", i32 1}
!1 = distinct !{!1, !{!"llvm.loop.mustprogress"}, !{!"llvm.loop.unroll.count", i32 4}}
