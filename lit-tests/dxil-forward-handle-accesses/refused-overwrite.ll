; A second handle in one place is an error.
; RUN: not dxil-opt -S -passes=dxil-forward-handle-accesses -mtriple=dxil-pc-shadermodel6.3-library %s 2>&1 | FileCheck %s

%Buffer = type target("dx.RawBuffer", i32, 1, 0)

@buffer = internal global %Buffer poison

; CHECK: error: Handle at "second" overwrites handle at "first"
define void @f() {
  %first = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  store %Buffer %first, ptr @buffer
  %second = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  store %Buffer %second, ptr @buffer
  ret void
}
