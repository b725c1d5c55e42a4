; Passes each triangle on, with its corners in the opposite order:
;
;   dxil-opt examples/front-ends/geometry.ll -o geometry.dxil

target triple = "dxil-pc-shadermodel6.0-geometry"

declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32)
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float)
declare void @dx.op.emitStream(i32, i8)

; A column must be a constant, which it is once this function is inlined.
define internal void @copy(i32 %corner, i8 %column) {
  %value = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 %column, i32 %corner)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 %column, float %value)
  ret void
}

define void @main() {
entry:
  br label %loop

loop:
  %corner = phi i32 [ 2, %entry ], [ %next, %loop ]
  call void @copy(i32 %corner, i8 0)
  call void @copy(i32 %corner, i8 1)
  call void @copy(i32 %corner, i8 2)
  call void @copy(i32 %corner, i8 3)
  call void @dx.op.emitStream(i32 97, i8 0)
  %next = sub i32 %corner, 1
  %is.last = icmp eq i32 %corner, 0
  br i1 %is.last, label %done, label %loop

done:
  ret void
}

!dx.entryPoints = !{!0}
!0 = !{ptr @main, !"main", !{!{!1}, !{!1}, null}, null, !{i32 1, !2}}
;      id     name            type  kind  indices   mode  rows   columns  start
!1 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4,    i32 0, i8 0, null}
; It takes triangles and gives at most 3 vertices, in stream 0, as a strip of triangles, in one instance.
!2 = !{i32 3, i32 3, i32 1, i32 5, i32 1}
