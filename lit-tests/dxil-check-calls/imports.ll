; A library may call a function that it does not define. A compute shader may not.
; RUN: dxil-opt -S -passes=dxil-check-calls -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s
; RUN: not dxil-opt -S -passes=dxil-check-calls -mtriple=dxil-pc-shadermodel6.3-compute %s 2>&1 | FileCheck %s --check-prefix=COMPUTE

declare <2 x float> @imported(i32)

; CHECK: call <2 x float> @imported(i32 1)
; COMPUTE: error: the function `imported` is called, but not defined
define void @f() {
  %result = call <2 x float> @imported(i32 1)
  ret void
}
