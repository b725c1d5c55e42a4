; LLVM's passes know what ops do, and what they leave is legalized.

; RUN: dxil-opt %s -o %t.dxil
; RUN: dxil-opt -passes='default<O2>,dxil-pipeline' --filetype=obj %t.dxil -o %t.again.dxil && %validate %t.again.dxil
; RUN: dxil-opt -S %t.again.dxil | FileCheck %s

target triple = "dxil-pc-shadermodel6.0-compute"

%Floats = type target("dx.RawBuffer", float, 1, 0)

declare i32 @dx.op.threadId.i32(i32, i32)
declare float @dx.op.waveActiveOp.f32(i32, float, i8, i8)
declare float @dx.op.unary.f32(i32, float)

; The sum is of the whole wave, so it must not sink to its only use. The two roots are one, and the mark survives.
; CHECK:      call float @dx.op.unary.f32(i32 24,
; CHECK-NOT:  call float @dx.op.unary.f32(i32 24,
; CHECK:      call float @dx.op.unary.f32(i32 13, {{.*}}!dx.precise
; CHECK:      call float @dx.op.waveActiveOp.f32(
; CHECK:      br i1
; CHECK:      call void @dx.op.bufferStore.f32(
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %thread = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %x = uitofp i32 %thread to float
  %first = call float @dx.op.unary.f32(i32 24, float %x)
  %second = call float @dx.op.unary.f32(i32 24, float %x)
  %both = fadd float %first, %second
  %sine = call float @dx.op.unary.f32(i32 13, float %both), !dx.precise !{i32 1}
  %sum = call float @dx.op.waveActiveOp.f32(i32 119, float %sine, i8 0, i8 0)
  %is_first = icmp eq i32 %thread, 0
  br i1 %is_first, label %write, label %end
write:
  %floats = call %Floats @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer(%Floats %floats, i32 0)
  store float %sum, ptr %element
  br label %end
end:
  ret void
}
