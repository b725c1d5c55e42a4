; Undefined operands become zero, `freeze` goes, and so do unused symbols.
; RUN: dxil-opt -S -passes=dxil-finalize -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not=unused --implicit-check-not=freeze

@unused = internal global i32 0
declare void @unused_function()

; CHECK: %chosen = select i1 %c, i32 %x, i32 0
define i32 @f(i1 %c, i32 %x) {
  %frozen = freeze i32 %x
  %chosen = select i1 %c, i32 %frozen, i32 poison
  ret i32 %chosen
}
