; An exchange of floats is done on their bits.
; RUN: dxil-opt -S -passes=dxil-legalize -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK: [[NEW:%.*]] = bitcast float %x to i32
; CHECK-NEXT: [[OLD:%.*]] = atomicrmw xchg ptr addrspace(3) %p, i32 [[NEW]] monotonic
; CHECK-NEXT: %old = bitcast i32 [[OLD]] to float
define float @f(ptr addrspace(3) %p, float %x) {
  %old = atomicrmw xchg ptr addrspace(3) %p, float %x monotonic
  ret float %old
}
