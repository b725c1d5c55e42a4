; 64-bit atomics validate from shader model 6.6, with the features of typed and groupshared ones.
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.6-compute -Fc %t.ll %s -o %t.dxil && %validate %t.dxil
; RUN: FileCheck %s < %t.ll
; RUN: dxil-opt --dump %t.dxil | FileCheck %s --check-prefix=FLAGS
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.6-library %s -o %t.dxil && %validate %t.dxil
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.8-library %s -o %t.dxil && %validate %t.dxil
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.5-compute %s 2>&1 | FileCheck %s --check-prefix=OLD

%Typed = type target("dx.TypedBuffer", i64, 1, 0, 0)
%Bytes = type target("dx.RawBuffer", i8, 1, 0)
%Records = type target("dx.RawBuffer", { i64, i64 }, 1, 0)

@shared = internal addrspace(3) global i64 undef

; FLAGS: Feature flags: 0xc08000
; OLD-COUNT-4: error: 64-bit atomic operations need shader model 6.6, not 6.5
; CHECK: @dx.op.atomicBinOp.i64(i32 78, {{[^,]+}}, i32 2, i32 3, i32 poison, i32 poison, i64 4294967296)
; CHECK: @dx.op.atomicBinOp.i64(i32 78, {{[^,]+}}, i32 7, i32 16, i32 poison, i32 poison, i64 %
; CHECK: @dx.op.atomicCompareExchange.i64(i32 79, {{[^,]+}}, i32 3, i32 8, i32 poison, i64 0, i64 %
; CHECK: atomicrmw or ptr addrspace(3) {{.*}}, i64 %
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %typed = call %Typed @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %bytes = call %Bytes @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %records = call %Records @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer(%Typed %typed, i32 3)
  %address = call ptr @llvm.dx.resource.getpointer(%Bytes %bytes, i32 16)
  %record = call ptr @llvm.dx.resource.getpointer(%Records %records, i32 3)
  %field = getelementptr i8, ptr %record, i32 8
  %old = atomicrmw or ptr %element, i64 4294967296 monotonic
  atomicrmw umax ptr %address, i64 %old monotonic
  cmpxchg ptr %field, i64 0, i64 %old monotonic monotonic
  atomicrmw or ptr addrspace(3) @shared, i64 %old monotonic
  ret void
}
