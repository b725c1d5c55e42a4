; Passes on the corners of a flat triangle, and has it divided as finely as a constant buffer says:
;
;   dxil-opt examples/front-ends/hull.ll -o hull.dxil

target triple = "dxil-pc-shadermodel6.0-hull"

%Constants = type target("dx.CBuffer", <{ float }>)

declare i32 @dx.op.outputControlPointID.i32(i32)
declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32)
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float)
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float)

; Runs once for each control point.
define void @main() {
  %point = call i32 @dx.op.outputControlPointID.i32(i32 107)
  %x = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 %point)
  %y = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 1, i32 %point)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %x)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float %y)
  ret void
}

; Runs once for each patch.
define void @factors() {
  %constants = call %Constants @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %start = call ptr addrspace(2) @llvm.dx.resource.getpointer(%Constants %constants, i32 0)
  %factor = load float, ptr addrspace(2) %start
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float %factor)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 1, i8 0, float %factor)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 2, i8 0, float %factor)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 1, i32 0, i8 0, float %factor)
  ret void
}

!dx.entryPoints = !{!0}
!0 = !{ptr @main, !"main", !{!{!1}, !{!1}, !{!2, !3}}, null, !{i32 3, !4}}
;      id     name                    type  kind   indices                 mode  rows   columns  start
!1 = !{i32 0, !"POSITION",            i8 9, i8 0,  !{i32 0},               i8 2, i32 1, i8 2,    i32 0, i8 0, null}
!2 = !{i32 0, !"SV_TessFactor",       i8 9, i8 25, !{i32 0, i32 1, i32 2}, i8 0, i32 3, i8 1,    i32 0, i8 3, null}
!3 = !{i32 1, !"SV_InsideTessFactor", i8 9, i8 26, !{i32 0},               i8 0, i32 1, i8 1,    i32 3, i8 0, null}
; It takes 3 points and gives 3. A triangle is divided a whole number of times, into clockwise triangles.
!4 = !{ptr @factors, i32 3, i32 3, i32 2, i32 1, i32 3, float 64.0}
