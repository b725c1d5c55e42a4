; The token says that the count belongs to one round of the loop, so the back edge comes after it.
; RUN: dxil-opt -S %s | FileCheck %s
; RUN: dxil-opt %s -o %t && %validate %t

target triple = "dxil-pc-shadermodel6.3-library"

; CHECK:      {{^}}[[LATCH:[0-9]+]]:
; CHECK:      br i1 %{{.*}}, label %rounds, label %leaving
; CHECK:      @dx.op.waveAllOp(i32 135, i1 true)
; CHECK-NEXT: br label %[[LATCH]]
define i32 @alike(i32 %mine) convergent {
entry:
  %start = call token @llvm.experimental.convergence.entry()
  br label %rounds
rounds:
  %round = phi i32 [ 0, %entry ], [ %next, %rounds ]
  %each = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %start) ]
  %next = add i32 %round, 1
  %is.mine = icmp eq i32 %round, %mine
  br i1 %is.mine, label %leaving, label %rounds
leaving:
  %count = call i32 @llvm.dx.wave.active.countbits(i1 true) [ "convergencectrl"(token %each) ]
  ret i32 %count
}
