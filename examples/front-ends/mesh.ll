; Makes one triangle where amplification.ll says, with a thread for each corner:
;
;   dxil-opt examples/front-ends/mesh.ll -o mesh.dxil

target triple = "dxil-pc-shadermodel6.5-mesh"

%Payload = type { float, float }

@corners = private constant [3 x <2 x float>] [
    <2 x float> <float 0.0, float 0.0>, <2 x float> <float 0.0, float 1.0>, <2 x float> <float 1.0, float 0.0>]

declare !pointees !{%Payload poison} ptr @dx.op.getMeshPayload.Payload(i32)
declare void @dx.op.setMeshOutputCounts(i32, i32, i32)
declare void @dx.op.storeVertexOutput.f32(i32, i32, i32, i8, float, i32)
declare void @dx.op.emitIndices(i32, i32, i32, i32, i32)

define void @main() {
entry:
  call void @dx.op.setMeshOutputCounts(i32 168, i32 3, i32 1)
  %payload = call ptr @dx.op.getMeshPayload.Payload(i32 170)
  %fields = load %Payload, ptr %payload
  %left = extractvalue %Payload %fields, 0
  %size = extractvalue %Payload %fields, 1

  %thread = call i32 @llvm.dx.thread.id.in.group(i32 0)
  %own = getelementptr inbounds <2 x float>, ptr @corners, i32 %thread
  %corner = load <2 x float>, ptr %own
  %u = extractelement <2 x float> %corner, i32 0
  %v = extractelement <2 x float> %corner, i32 1
  %x = call float @llvm.fmuladd.f32(float %u, float %size, float %left)
  %y = fmul float %v, %size
  call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 0, float %x, i32 %thread)
  call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 1, float %y, i32 %thread)
  call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 2, float 0.0, i32 %thread)
  call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 3, float 1.0, i32 %thread)
  %is.first = icmp eq i32 %thread, 0
  br i1 %is.first, label %connect, label %done

connect:
  call void @dx.op.emitIndices(i32 169, i32 0, i32 0, i32 1, i32 2)
  br label %done

done:
  ret void
}

!dx.entryPoints = !{!0}
!0 = !{ptr @main, !"main", !{null, !{!1}, null}, null, !{i32 9, !2}}
;      id     name            type  kind  indices   mode  rows   columns  start
!1 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4,    i32 0, i8 0, null}
; A group has 3 threads. It gives at most 3 vertices and 1 primitive, a triangle, and its payload has 8 bytes.
!2 = !{!{i32 3, i32 1, i32 1}, i32 3, i32 1, i32 2, i32 8}
