; A ballot's four words come from op 116, whether LLVM 22's vector or a later struct holds them.
; RUN: split-file %s %t
; RUN: dxil-opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.0-compute %t/vector.ll | FileCheck %s
; RUN: dxil-opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.0-compute %t/struct.ll | FileCheck %s

; CHECK: %ballot = call %dx.types.fouri32 @dx.op.waveActiveBallot(i32 116, i1 %c)
; CHECK-NEXT: [[WORD:%.*]] = extractvalue %dx.types.fouri32 %ballot, 2
; CHECK-NEXT: ret i32 [[WORD]]

;--- vector.ll
define i32 @f(i1 %c) {
  %ballot = call <4 x i32> @llvm.dx.wave.ballot(i1 %c)
  %word = extractelement <4 x i32> %ballot, i32 2
  ret i32 %word
}

;--- struct.ll
declare { i32, i32, i32, i32 } @llvm.dx.wave.ballot.i32(i1)

define i32 @f(i1 %c) {
  %ballot = call { i32, i32, i32, i32 } @llvm.dx.wave.ballot.i32(i1 %c)
  %word = extractvalue { i32, i32, i32, i32 } %ballot, 2
  ret i32 %word
}
