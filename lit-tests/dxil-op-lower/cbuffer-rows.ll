; A row of a constant buffer is loaded as two, four or eight numbers.
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.2-compute %s | FileCheck %s

%Constants = type target("dx.CBuffer", <{ <2 x double>, <4 x float>, <8 x half> }>)

; CHECK: %two = call %dx.types.CBufRet.f64 @dx.op.cbufferLoadLegacy.f64(i32 59, %dx.types.Handle %constants, i32 0)
; CHECK-NEXT: %four = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %constants, i32 1)
; CHECK-NEXT: %eight = call %dx.types.CBufRet.f16.8 @dx.op.cbufferLoadLegacy.f16(i32 59, %dx.types.Handle %constants, i32 2)
; CHECK-NEXT: %w = extractvalue %dx.types.CBufRet.f32 %four, 3
define float @f() {
  %constants = call %Constants @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %two = call { double, double } @llvm.dx.resource.load.cbufferrow.2(%Constants %constants, i32 0)
  %four = call { float, float, float, float } @llvm.dx.resource.load.cbufferrow.4(%Constants %constants, i32 1)
  %eight = call { half, half, half, half, half, half, half, half }
      @llvm.dx.resource.load.cbufferrow.8(%Constants %constants, i32 2)
  %w = extractvalue { float, float, float, float } %four, 3
  ret float %w
}
