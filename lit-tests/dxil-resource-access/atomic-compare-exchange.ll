; A compare-exchange rebuilds its pair from the old value. `nand` becomes a loop around one.
; RUN: dxil-opt -S -dxil-resource-access -dxil-op-lower -mtriple=dxil-pc-shadermodel6.0-compute %s | FileCheck %s

%Buffer = type target("dx.RawBuffer", i32, 1, 0)

; CHECK-LABEL: define { i32, i1 } @exchange(
; CHECK: [[OLD:%.*]] = call i32 @dx.op.atomicCompareExchange.i32(i32 79, %dx.types.Handle %buffer, i32 3, i32 0, i32 poison, i32 %expected, i32 %new)
; CHECK-NEXT: [[SAME:%.*]] = icmp eq i32 [[OLD]], %expected
; CHECK-NEXT: [[PART:%.*]] = insertvalue { i32, i1 } poison, i32 [[OLD]], 0
; CHECK-NEXT: insertvalue { i32, i1 } [[PART]], i1 [[SAME]], 1
define { i32, i1 } @exchange(i32 %expected, i32 %new) {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer(%Buffer %buffer, i32 3)
  %pair = cmpxchg ptr %p, i32 %expected, i32 %new monotonic monotonic
  ret { i32, i1 } %pair
}

; CHECK-LABEL: define i32 @nand(
; CHECK: [[GUESS:%.*]] = phi i32
; CHECK-NEXT: [[BOTH:%.*]] = and i32 [[GUESS]], %x
; CHECK-NEXT: [[NEW:%.*]] = xor i32 [[BOTH]], -1
; CHECK-NEXT: [[FOUND:%.*]] = call i32 @dx.op.atomicCompareExchange.i32({{.*}}, i32 [[GUESS]], i32 [[NEW]])
; CHECK-NEXT: [[AGAIN:%.*]] = icmp ne i32 [[FOUND]], [[GUESS]]
; CHECK-NEXT: br i1 [[AGAIN]]
; CHECK: ret i32 [[FOUND]]
define i32 @nand(i32 %x) {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer(%Buffer %buffer, i32 3)
  %old = atomicrmw nand ptr %p, i32 %x monotonic
  ret i32 %old
}
