; The new global has the old one's linkage, contents and alignment, and a load keeps its name.
; RUN: dxil-opt -S -dxil-data-scalarization -dxil-flatten-arrays -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK: @tile.scalarized.1dim = local_unnamed_addr addrspace(3) global [6 x i32] zeroinitializer, align 32
@tile = local_unnamed_addr addrspace(3) global [3 x <2 x i32>] zeroinitializer, align 32

; CHECK: %x = load i32, ptr addrspace(3) @tile.scalarized.1dim
define i32 @f() {
  %x = load i32, ptr addrspace(3) @tile
  ret i32 %x
}
