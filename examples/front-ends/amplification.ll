; Starts one group of mesh.ll, and tells it where to draw and how large:
;
;   dxil-opt examples/front-ends/amplification.ll -o amplification.dxil

target triple = "dxil-pc-shadermodel6.5-amplification"

%Payload = type { float, float }

declare void @dx.op.dispatchMesh.Payload(i32, i32, i32, i32, ptr byref(%Payload))

define void @main() {
  %payload = alloca %Payload
  %group = call i32 @llvm.dx.group.id(i32 0)
  %steps = uitofp i32 %group to float
  %left = fmul float %steps, 0.25
  store float %left, ptr %payload
  %size = getelementptr inbounds %Payload, ptr %payload, i32 0, i32 1
  store float 0.125, ptr %size
  call void @dx.op.dispatchMesh.Payload(i32 173, i32 1, i32 1, i32 1, ptr %payload)
  ret void
}

!dx.entryPoints = !{!0}
!0 = !{ptr @main, !"main", null, null, !{i32 10, !1}}
; A group has one thread, and the payload has 8 bytes.
!1 = !{!{i32 1, i32 1, i32 1}, i32 8}
