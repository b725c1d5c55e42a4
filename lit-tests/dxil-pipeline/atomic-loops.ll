; `nand` and float arithmetic, which have no op, validate as loops around a compare-exchange.
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.0-compute -Fc %t.ll %s -o %t.dxil && %validate %t.dxil
; RUN: FileCheck %s --implicit-check-not=atomicrmw < %t.ll

%Buffer = type target("dx.RawBuffer", float, 1, 0)

@shared = internal addrspace(3) global i32 undef

; CHECK: fadd float
; CHECK: @dx.op.atomicCompareExchange.i32(i32 79,
; CHECK: cmpxchg ptr addrspace(3)
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer(%Buffer %buffer, i32 0)
  atomicrmw fadd ptr %element, float 1.0 monotonic
  atomicrmw nand ptr addrspace(3) @shared, i32 5 monotonic
  ret void
}
