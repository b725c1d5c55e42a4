; Without flags there are no notes, and the module is left as it was.
; RUN: dxil-opt --filetype=null -passes=print-dx-shader-flags -mtriple=dxil-pc-shadermodel6.3-library %s 2>&1 | FileCheck %s
; RUN: dxil-opt -S -passes=print-dx-shader-flags -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --check-prefix=MODULE

; CHECK: ; Shader Flags Value: 0x00000000
; CHECK-NEXT: {{^;$}}
; CHECK-NEXT: ; Shader Flags for Module Functions
; CHECK-NEXT: ; Function f : 0x00000000
; MODULE: call float @llvm.sin.f32(
define float @f(float %x) {
  %sine = call float @llvm.sin(float %x)
  ret float %sine
}
