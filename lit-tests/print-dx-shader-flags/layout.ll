; The report has the module's flags, their names, and each function's own flags and its callees'.
; RUN: dxil-opt --filetype=null -passes=print-dx-shader-flags -mtriple=dxil-pc-shadermodel6.3-library %s 2>&1 | FileCheck %s --match-full-lines --strict-whitespace

%Buffer = type target("dx.RawBuffer", i32, 0, 0)

;      CHECK:; Combined Shader Flags for Module
; CHECK-NEXT:; Shader Flags Value: 0x00000014
; CHECK-NEXT:;
; CHECK-NEXT:; Note: shader requires additional functionality:
; CHECK-NEXT:;       Double-precision floating point
; CHECK-NEXT:; Note: extra DXIL module flags:
; CHECK-NEXT:;       Raw and structured buffers
; CHECK-NEXT:;
; CHECK-NEXT:; Shader Flags for Module Functions
; CHECK-NEXT:; Function callee : 0x00000004
; CHECK-NEXT:;
; CHECK-NEXT:; Function caller : 0x00000014
; CHECK-NEXT:;
define void @callee() {
  %sum = fadd double 1.0, 2.0
  ret void
}

define void @caller() {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call void @callee()
  ret void
}
