; A semantic's flag counts before the ops are lowered too.
; RUN: dxil-opt --filetype=null -passes=print-dx-shader-flags %s 2>&1 | FileCheck %s
; RUN: dxil-opt -S -passes=dxil-translate-metadata %s | FileCheck %s --check-prefix=RECORD

target triple = "dxil-pc-shadermodel6.6-pixel"

; CHECK: Shader Flags Value: 0x00000800
; CHECK: Function main : 0x00000800
; RECORD: !{i32 0, i64 2048}
define void @main() "hlsl.shader"="pixel" {
  call void @llvm.dx.store.output(i32 0, i32 0, i8 0, i32 7)
  ret void
}

!dx.semantic.signatures = !{!0}
!0 = !{ptr @main, null, !{!1}}
!1 = !{i32 0, !"SV_StencilRef", i32 5, i32 20, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
