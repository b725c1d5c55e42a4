; An array counts towards 64 UAV slots from validator 1.6, and UAVs do not alias from shader model 6.7.
; RUN: sed s/MINOR/5/ %s | dxil-opt --filetype=null -passes=print-dx-shader-flags \
; RUN:   -mtriple=dxil-pc-shadermodel6.5-compute - 2>&1 | FileCheck %s --check-prefix=OLD
; RUN: sed s/MINOR/6/ %s | dxil-opt --filetype=null -passes=print-dx-shader-flags \
; RUN:   -mtriple=dxil-pc-shadermodel6.5-compute - 2>&1 | FileCheck %s --check-prefix=SLOTS
; RUN: sed s/MINOR/8/ %s | dxil-opt --filetype=null -passes=print-dx-shader-flags \
; RUN:   -mtriple=dxil-pc-shadermodel6.7-compute - 2>&1 | FileCheck %s --check-prefix=ALIAS

%Buffer = type target("dx.TypedBuffer", float, 1, 0, 0)

; OLD: Shader Flags Value: 0x00000000
; SLOTS: Shader Flags Value: 0x00008000
; SLOTS: 64 UAV slots
; ALIAS: Shader Flags Value: 0x200008000
; ALIAS: Any UAV may not alias any other UAV
define void @f() {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 9, i32 0, ptr null)
  ret void
}

!dx.valver = !{!0}
!0 = !{i32 1, i32 MINOR}
