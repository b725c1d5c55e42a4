; The bitcode of the compiled module joins the module, which stays as it was.
; RUN: dxil-opt -S -dxil-embed %s | FileCheck %s
; RUN: dxil-opt -S -dxil-embedder %s | FileCheck %s
; RUN: not dxil-opt -S -dxil-embed -mtriple=dxil-pc-shadermodel6.6-compute %s 2>&1 | FileCheck %s --check-prefix=REFUSED

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK: @dx.dxil = private constant [{{[0-9]+}} x i8] c"BC\C0\DE{{.*}}", section "DXIL", align 4
; CHECK: @llvm.compiler.used = appending global [2 x ptr] [ptr @f, ptr @dx.dxil], section "llvm.metadata"
; CHECK: call float @llvm.sin.f32(float %x)
; REFUSED: error: Non-library shader: One and only one entry expected
@llvm.compiler.used = appending global [1 x ptr] [ptr @f], section "llvm.metadata"

define float @f(float %x) {
  %y = call float @llvm.sin(float %x)
  ret float %y
}
