; A byte of groupshared memory is written atomically, so that its neighbours in the word survive.
; RUN: dxil-opt -S -passes=dxil-lower-memory -mtriple=dxil-pc-shadermodel6.6-compute %s | FileCheck %s --implicit-check-not='store i'

; CHECK: addrspace(3) global [4 x i32] undef
@bytes = internal addrspace(3) global [16 x i8] undef

; CHECK: {{atomicrmw|cmpxchg}} {{.*}}ptr addrspace(3)
define void @f(i32 %i, i8 %x) {
  %byte = getelementptr i8, ptr addrspace(3) @bytes, i32 %i
  store i8 %x, ptr addrspace(3) %byte
  ret void
}
