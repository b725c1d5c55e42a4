; Nine operations have a code, and `sub` adds the negation. Atomics on groupshared memory stay.
; RUN: dxil-opt -S -dxil-resource-access -dxil-op-lower -mtriple=dxil-pc-shadermodel6.0-compute %s | FileCheck %s

%Buffer = type target("dx.RawBuffer", i32, 1, 0)

@shared = addrspace(3) global i32 undef

; CHECK: atomicBinOp.i32(i32 78, %dx.types.Handle %buffer, i32 0, i32 0, i32 0, i32 poison, i32 10)
; CHECK-NEXT: atomicBinOp.i32(i32 78, %dx.types.Handle %buffer, i32 1, {{.*}}, i32 11)
; CHECK-NEXT: atomicBinOp.i32(i32 78, %dx.types.Handle %buffer, i32 2, {{.*}}, i32 12)
; CHECK-NEXT: atomicBinOp.i32(i32 78, %dx.types.Handle %buffer, i32 3, {{.*}}, i32 13)
; CHECK-NEXT: atomicBinOp.i32(i32 78, %dx.types.Handle %buffer, i32 4, {{.*}}, i32 14)
; CHECK-NEXT: atomicBinOp.i32(i32 78, %dx.types.Handle %buffer, i32 5, {{.*}}, i32 15)
; CHECK-NEXT: atomicBinOp.i32(i32 78, %dx.types.Handle %buffer, i32 6, {{.*}}, i32 16)
; CHECK-NEXT: atomicBinOp.i32(i32 78, %dx.types.Handle %buffer, i32 7, {{.*}}, i32 17)
; CHECK-NEXT: atomicBinOp.i32(i32 78, %dx.types.Handle %buffer, i32 8, {{.*}}, i32 18)
; CHECK-NEXT: atomicBinOp.i32(i32 78, %dx.types.Handle %buffer, i32 0, {{.*}}, i32 -19)
; CHECK-NEXT: atomicrmw or ptr addrspace(3) @shared, i32 20 syncscope("workgroup") monotonic
define void @f() {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer(%Buffer %buffer, i32 0)
  atomicrmw add ptr %p, i32 10 monotonic
  atomicrmw and ptr %p, i32 11 monotonic
  atomicrmw or ptr %p, i32 12 monotonic
  atomicrmw xor ptr %p, i32 13 monotonic
  atomicrmw min ptr %p, i32 14 monotonic
  atomicrmw max ptr %p, i32 15 monotonic
  atomicrmw umin ptr %p, i32 16 monotonic
  atomicrmw umax ptr %p, i32 17 monotonic
  atomicrmw xchg ptr %p, i32 18 monotonic
  atomicrmw sub ptr %p, i32 19 monotonic
  atomicrmw or ptr addrspace(3) @shared, i32 20 syncscope("workgroup") monotonic
  ret void
}
