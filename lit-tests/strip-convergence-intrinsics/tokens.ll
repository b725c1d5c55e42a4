; Tokens and bundles go. The call keeps its name, and other hints stay.
; RUN: dxil-opt -S -passes=strip-convergence-intrinsics %s | FileCheck %s --implicit-check-not=convergencectrl --implicit-check-not=llvm.experimental.convergence

; CHECK-LABEL: define i1 @f(
; CHECK-NEXT: call void @llvm.assume(i1 %c)
; CHECK-NEXT: %any = call i1 @llvm.dx.wave.any(i1 %c)
define i1 @f(i1 %c) convergent {
  %token = call token @llvm.experimental.convergence.entry()
  call void @llvm.assume(i1 %c)
  %any = call i1 @llvm.dx.wave.any(i1 %c) [ "convergencectrl"(token %token) ]
  ret i1 %any
}
