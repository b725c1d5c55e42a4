; A stage is never compiled with guessed semantics or properties.
; RUN: split-file %s %t
; RUN: not dxil-opt -S %t/clang.ll 2>&1 | FileCheck %t/clang.ll
; RUN: not dxil-opt -S %t/attributes.ll 2>&1 | FileCheck %t/attributes.ll
; RUN: not dxil-opt -S %t/feedback.ll 2>&1 | FileCheck %t/feedback.ll

;--- clang.ll
target triple = "dxil-pc-shadermodel6.0-pixel"
; CHECK: error: this shader has inputs or outputs, but its IR does not say what their semantics are
; CHECK: help: compile it with dxc
define void @main() "hlsl.shader"="pixel" {
  %COLOR0 = call <4 x float> @llvm.dx.load.input.v4f32(i32 4, i32 0, i32 0, i8 0, i32 poison)
  call void @llvm.dx.store.output.v4f32(i32 4, i32 0, i32 0, i8 0, i32 poison, <4 x float> %COLOR0)
  ret void
}

;--- attributes.ll
target triple = "dxil-pc-shadermodel6.6-library"
; CHECK: error: attributes cannot describe a raygeneration shader
; CHECK: help: state it in `!dx.entryPoints`
define void @rays() "hlsl.shader"="raygeneration" {
  ret void
}

;--- feedback.ll
target triple = "dxil-pc-shadermodel6.6-library"
%Feedback = type target("dx.FeedbackTexture", 0, 17)
; CHECK: error: no intrinsic takes a `target("dx.FeedbackTexture", 0, 17)`
; CHECK: help: declare it in `!dx.resources`
define i32 @f() {
  %feedback = call %Feedback @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %width = call i32 @llvm.dx.resource.getdimensions.x(%Feedback %feedback)
  ret i32 %width
}
