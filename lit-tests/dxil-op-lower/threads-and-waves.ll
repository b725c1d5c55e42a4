; Thread ids, barriers and wave operations get their opcodes and constant operands.
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.0-compute %s | FileCheck %s

; CHECK: %thread = call i32 @dx.op.threadId.i32(i32 93, i32 0)
; CHECK-NEXT: %group = call i32 @dx.op.groupId.i32(i32 94, i32 1)
; CHECK-NEXT: %inner = call i32 @dx.op.threadIdInGroup.i32(i32 95, i32 2)
; CHECK-NEXT: %flat = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)
; CHECK-NEXT: call void @dx.op.barrier(i32 80, i32 9)
; CHECK-NEXT: call void @dx.op.barrier(i32 80, i32 2)
; CHECK-NEXT: %read = call i32 @dx.op.waveReadLaneAt.i32(i32 117, i32 %thread, i32 %flat)
; CHECK-NEXT: %signed = call i32 @dx.op.waveActiveOp.i32(i32 119, i32 %read, i8 3, i8 0)
; CHECK-NEXT: %unsigned = call i32 @dx.op.waveActiveOp.i32(i32 119, i32 %read, i8 0, i8 1)
; CHECK-NEXT: %bits = call i32 @dx.op.waveActiveBit.i32(i32 120, i32 %read, i8 2)
; CHECK-NEXT: %before = call i32 @dx.op.wavePrefixOp(i32 136, i1 true)
define void @f() {
  %thread = call i32 @llvm.dx.thread.id(i32 0)
  %group = call i32 @llvm.dx.group.id(i32 1)
  %inner = call i32 @llvm.dx.thread.id.in.group(i32 2)
  %flat = call i32 @llvm.dx.flattened.thread.id.in.group()
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  call void @llvm.dx.device.memory.barrier()
  %read = call i32 @llvm.dx.wave.readlane(i32 %thread, i32 %flat)
  %signed = call i32 @llvm.dx.wave.reduce.max(i32 %read)
  %unsigned = call i32 @llvm.dx.wave.reduce.usum(i32 %read)
  %bits = call i32 @llvm.dx.wave.reduce.xor.i32(i32 %read)
  %before = call i32 @llvm.dx.wave.prefix.bit.count(i1 true)
  ret void
}

declare void @llvm.dx.device.memory.barrier()
declare i32 @llvm.dx.wave.reduce.xor.i32(i32)
declare i32 @llvm.dx.wave.prefix.bit.count(i1)
