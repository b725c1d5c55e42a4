; Places each vertex that the tessellator makes between the corners from hull.ll:
;
;   dxil-opt examples/front-ends/domain.ll -o domain.dxil

target triple = "dxil-pc-shadermodel6.0-domain"

declare float @dx.op.domainLocation.f32(i32, i8)
declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32)
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float)

define internal void @blend(i8 %column) {
  %a = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 %column, i32 0)
  %b = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 %column, i32 1)
  %c = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 %column, i32 2)
  %u = call float @dx.op.domainLocation.f32(i32 105, i8 0)
  %v = call float @dx.op.domainLocation.f32(i32 105, i8 1)
  %w = call float @dx.op.domainLocation.f32(i32 105, i8 2)
  %blend = call float @llvm.dx.dot3(float %a, float %b, float %c, float %u, float %v, float %w)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 %column, float %blend)
  ret void
}

define void @main() {
  call void @blend(i8 0)
  call void @blend(i8 1)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float 0.0)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float 1.0)
  ret void
}

!dx.entryPoints = !{!0}
!0 = !{ptr @main, !"main", !{!{!1}, !{!2}, !{!3, !4}}, null, !{i32 2, !5}}
;      id     name                    type  kind   indices                 mode  rows   columns  start
!1 = !{i32 0, !"POSITION",            i8 9, i8 0,  !{i32 0},               i8 2, i32 1, i8 2,    i32 0, i8 0, null}
!2 = !{i32 0, !"SV_Position",         i8 9, i8 3,  !{i32 0},               i8 4, i32 1, i8 4,    i32 0, i8 0, null}
!3 = !{i32 0, !"SV_TessFactor",       i8 9, i8 25, !{i32 0, i32 1, i32 2}, i8 0, i32 3, i8 1,    i32 0, i8 3, null}
!4 = !{i32 1, !"SV_InsideTessFactor", i8 9, i8 26, !{i32 0},               i8 0, i32 1, i8 1,    i32 3, i8 0, null}
; The patch is a triangle, with 3 control points.
!5 = !{i32 2, i32 3}
