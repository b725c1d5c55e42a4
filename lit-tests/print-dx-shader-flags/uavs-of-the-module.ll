; What the module's UAVs need is printed for every function.
; RUN: dxil-opt --filetype=null -passes=print-dx-shader-flags -mtriple=dxil-pc-shadermodel6.6-vertex %s 2>&1 | FileCheck %s

; CHECK: Shader Flags Value: 0x00018000
; CHECK: Function binds : 0x00018000
define void @binds() {
  call target("dx.TypedBuffer", i32, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 9, i32 0, ptr null)
  ret void
}

; CHECK: Function idle : 0x00018000
define void @idle() {
  ret void
}
