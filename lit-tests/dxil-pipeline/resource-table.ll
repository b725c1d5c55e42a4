; The text starts with the table of resources. An unused one has no row, and takes no register.
; RUN: dxil-opt -S -mtriple=dxil-pc-shadermodel6.0-compute %s | FileCheck %s

%Buffer = type target("dx.RawBuffer", i32, 1, 0)

@unused = private constant [7 x i8] c"Unused\00"
@out = private constant [4 x i8] c"Out\00"

; CHECK: ; Resource Bindings:
; CHECK-NEXT: ;
; CHECK-NEXT: ; Name Type Format Dim ID HLSL Bind Count
; CHECK-NEXT: ; ------------------------------ ---------- ------- ----------- ------- -------------- ---------
; CHECK-NEXT: ; Out UAV struct r/w U0 u0 1
; CHECK-NEXT: {{^;$}}
; CHECK-NEXT: ; ModuleID
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %unused = call %Buffer @llvm.dx.resource.handlefromimplicitbinding(i32 0, i32 0, i32 1, i32 0, ptr @unused)
  %out = call %Buffer @llvm.dx.resource.handlefromimplicitbinding(i32 1, i32 0, i32 1, i32 0, ptr @out)
  call void @llvm.dx.resource.store.rawbuffer(%Buffer %out, i32 0, i32 0, i32 1)
  ret void
}
