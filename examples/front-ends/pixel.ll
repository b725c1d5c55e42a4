; Draws a texture at the coordinates from vertex.ll, but for where it is mostly transparent:
;
;   dxil-opt examples/front-ends/pixel.ll -o pixel.dxil

target triple = "dxil-pc-shadermodel6.0-pixel"

%Image = type target("dx.Texture", <4 x float>, 0, 0, 0, 2)
%Sampler = type target("dx.Sampler", 0)

define void @main() "hlsl.shader"="pixel" {
  %image = call %Image @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %sampler = call %Sampler @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %uv = call <2 x float> @llvm.dx.load.input(i32 1, i32 0, i8 0, i32 poison)
  %colour = call <4 x float> @llvm.dx.resource.sample(
      %Image %image, %Sampler %sampler, <2 x float> %uv, <2 x i32> zeroinitializer)
  %alpha = extractelement <4 x float> %colour, i32 3
  %is.clear = fcmp olt float %alpha, 0.5
  call void @llvm.dx.discard(i1 %is.clear)
  call void @llvm.dx.store.output(i32 0, i32 0, i8 0, <4 x float> %colour)
  ret void
}

; The inputs repeat the vertex shader's outputs, the unused position too, so that both are packed alike.
!dx.semantic.signatures = !{!0}
!0 = !{ptr @main, !{!1, !2}, !{!3}}
;      id     name            type   kind    indices   mode   rows   columns  start          masks       stream
!1 = !{i32 0, !"SV_Position", i32 9, i32 3,  !{i32 0}, i32 0, i32 1, i8 4,    i32 -1, i8 -1, i8 0, i8 0, i32 0}
!2 = !{i32 1, !"TEXCOORD",    i32 9, i32 0,  !{i32 0}, i32 0, i32 1, i8 2,    i32 -1, i8 -1, i8 0, i8 0, i32 0}
!3 = !{i32 0, !"SV_Target",   i32 9, i32 16, !{i32 0}, i32 0, i32 1, i8 4,    i32 -1, i8 -1, i8 0, i8 0, i32 0}
