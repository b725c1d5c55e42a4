; The table has a row for each resource, by class, space and register.
; RUN: dxil-opt --filetype=null -passes=dxil-pretty-printer -mtriple=dxil-pc-shadermodel6.6-compute %s 2>&1 | FileCheck %s --match-full-lines --strict-whitespace

%Texels = type target("dx.TypedBuffer", <4 x float>, 0, 0, 0)
%Bytes = type target("dx.RawBuffer", i8, 0, 0)
%Doubles = type target("dx.TypedBuffer", double, 1, 0, 0)
%Records = type target("dx.RawBuffer", i32, 1, 0)
%Images = type target("dx.Texture", i32, 1, 0, 1, 7)
%Constants = type target("dx.CBuffer", <{ i32 }>)

@name = private constant [7 x i8] c"Texels\00"

;      CHECK:;
; CHECK-NEXT:; Resource Bindings:
; CHECK-NEXT:;
; CHECK-NEXT:; Name                                 Type  Format         Dim      ID      HLSL Bind     Count
; CHECK-NEXT:; ------------------------------ ---------- ------- ----------- ------- -------------- ---------
; CHECK-NEXT:;                                   texture    byte         r/o      T0             t8 unbounded
; CHECK-NEXT:; Texels                            texture     f32         buf      T1      t1,space2         4
; CHECK-NEXT:;                                       UAV     u32         buf      U0             u0         1
; CHECK-NEXT:;                                       UAV  struct     r/w+cnt      U1             u1         1
; CHECK-NEXT:;                                       UAV     i32     2darray      U2             u3         1
; CHECK-NEXT:;                                   cbuffer      NA          NA     CB0            cb0         1
; CHECK-NEXT:;
define void @f() {
  %constants = call %Constants @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %images = call %Images @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr null)
  %records = call %Records @llvm.dx.resource.handlefromimplicitbinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %doubles = call %Doubles @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %texels = call %Texels @llvm.dx.resource.handlefrombinding(i32 2, i32 1, i32 4, i32 0, ptr @name)
  %bytes = call %Bytes @llvm.dx.resource.handlefrombinding(i32 0, i32 8, i32 -1, i32 0, ptr null)
  %old = call i32 @llvm.dx.resource.updatecounter(%Records %records, i8 1)
  ret void
}
