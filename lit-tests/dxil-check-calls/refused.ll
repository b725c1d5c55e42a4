; Each thing that no later pass can compile is an error of its own.
; RUN: not dxil-opt -S -passes=dxil-check-calls -mtriple=dxil-pc-shadermodel6.3-library %s 2>&1 | FileCheck %s

define void @f(i32 %n) {
; CHECK: error: DXIL cannot hold inline assembly
  call void asm "nop", ""()
; CHECK: error: DXIL has no alloca of run-time size
  %array = alloca i32, i32 %n
; CHECK: error: Unsupported intrinsic llvm.readcyclecounter for DXIL lowering
  %time = call i64 @llvm.readcyclecounter()
  ret void
}

; CHECK: error: `g` cannot pass `i24` between libraries
define void @g(i24 %odd) {
  ret void
}
