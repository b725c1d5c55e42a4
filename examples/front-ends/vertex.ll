; Passes on a position and a texture's coordinates, for pixel.ll:
;
;   dxil-opt examples/front-ends/vertex.ll -o vertex.dxil

target triple = "dxil-pc-shadermodel6.0-vertex"

define void @main() "hlsl.shader"="vertex" {
  ; The operands are an element's id, and a row and a column in that element.
  %xy = call <2 x float> @llvm.dx.load.input(i32 0, i32 0, i8 0, i32 poison)
  %uv = call <2 x float> @llvm.dx.load.input(i32 1, i32 0, i8 0, i32 poison)
  call void @llvm.dx.store.output(i32 0, i32 0, i8 0, <2 x float> %xy)
  call void @llvm.dx.store.output(i32 0, i32 0, i8 2, <2 x float> <float 0.0, float 1.0>)
  call void @llvm.dx.store.output(i32 1, i32 0, i8 0, <2 x float> %uv)
  ret void
}

!dx.semantic.signatures = !{!0}
!0 = !{ptr @main, !{!1, !2}, !{!3, !2}}
;      id     name            type   kind   indices   mode   rows   columns  start          masks       stream
!1 = !{i32 0, !"POSITION",    i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 2,    i32 -1, i8 -1, i8 0, i8 0, i32 0}
!2 = !{i32 1, !"TEXCOORD",    i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 2,    i32 -1, i8 -1, i8 0, i8 0, i32 0}
!3 = !{i32 0, !"SV_Position", i32 9, i32 3, !{i32 0}, i32 0, i32 1, i8 4,    i32 -1, i8 -1, i8 0, i8 0, i32 0}
