; The pass that is named repeats on each call what the op does to memory. The pipeline does not.
; RUN: dxil-opt -S -passes=dxil-op-lower %s | FileCheck %s
; RUN: dxil-opt -S %s | FileCheck %s --check-prefix=WHOLE

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK: @dx.op.waveGetLaneIndex(i32 111) [[READS:#[0-9]+]]
; CHECK: @dx.op.unary.i32(i32 30, i32 %lane) [[PURE:#[0-9]+]]
; CHECK: @dx.op.barrier(i32 80, i32 2){{$}}
; CHECK-DAG: attributes [[READS]] = { memory(read) }
; CHECK-DAG: attributes [[PURE]] = { memory(none) }
; WHOLE: @dx.op.waveGetLaneIndex(i32 111){{$}}
define i32 @f() {
  %lane = call i32 @llvm.dx.wave.getlaneindex()
  %bits = call i32 @llvm.bitreverse(i32 %lane)
  call void @llvm.dx.device.memory.barrier()
  ret i32 %bits
}
