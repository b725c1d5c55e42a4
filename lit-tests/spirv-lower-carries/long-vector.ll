; A vector of more lanes than SPIR-V has is added lane by lane.
; RUN: dxil-opt -S -passes=spirv-lower-carries -mtriple=spirv-unknown-vulkan1.3-library %s | FileCheck %s --implicit-check-not='call {'

; CHECK-COUNT-5: call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a.i{{[0-4]}}, i32 1)
define void @f(<5 x i32> %a) {
  %pair = call { <5 x i32>, <5 x i1> } @llvm.uadd.with.overflow(<5 x i32> %a, <5 x i32> splat (i32 1))
  ret void
}
