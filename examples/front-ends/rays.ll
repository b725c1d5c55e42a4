; Sends a row of rays into a scene, and stores how far each gets, or -1:
;
;   dxil-opt examples/front-ends/rays.ll -o rays.dxil

target triple = "dxil-pc-shadermodel6.3-library"

%dx.types.Handle = type { ptr }
%Payload = type { float }
%Barycentrics = type { <2 x float> }
; RWStructuredBuffer<float> Distances : register(u0)
%Distances = type target("dx.RawBuffer", float, 1, 0)

; No handle type stands for an acceleration structure, so `!dx.resources` declares this symbol as one.
%Scene = type { i32 }
@scene = external constant %Scene

declare %dx.types.Handle @dx.op.createHandleForLib.Scene(i32, %Scene)
declare i32 @dx.op.dispatchRaysIndex.i32(i32, i8)
declare float @dx.op.rayTCurrent.f32(i32)
declare void @dx.op.traceRay.Payload(i32, %dx.types.Handle, i32, i32, i32, i32, i32,
    float, float, float, float, float, float, float, float, ptr byref(%Payload))

define void @generate() {
  %payload = alloca %Payload
  store %Payload zeroinitializer, ptr %payload
  %symbol = load %Scene, ptr @scene
  %scene = call %dx.types.Handle @dx.op.createHandleForLib.Scene(i32 160, %Scene %symbol)
  %ray = call i32 @dx.op.dispatchRaysIndex.i32(i32 145, i8 0)
  %x = uitofp i32 %ray to float
  call void @dx.op.traceRay.Payload(i32 157, %dx.types.Handle %scene,
      i32 0, i32 255, i32 0, i32 1, i32 0,            ; flags, mask, hit group and stride, miss shader
      float %x, float 0.0, float 0.0, float 0.0,      ; origin, least distance
      float 0.0, float 0.0, float 1.0, float 100.0,   ; direction, greatest distance
      ptr %payload)

  %distances = call %Distances @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer(%Distances %distances, i32 %ray)
  %distance = load float, ptr %payload
  store float %distance, ptr %element
  ret void
}

define void @hit(ptr byref(%Payload) %payload, ptr byref(%Barycentrics) %attributes) {
  %distance = call float @dx.op.rayTCurrent.f32(i32 154)
  store float %distance, ptr %payload
  ret void
}

define void @miss(ptr byref(%Payload) %payload) {
  store float -1.0, ptr %payload
  ret void
}

; The lists are those of SRVs, UAVs, constant buffers and samplers. The UAV gets its record from its handle.
!dx.resources = !{!0}
!0 = !{!{!1}, null, null, null}
;      id     symbol      name      space  register  count  kind    samples
!1 = !{i32 0, ptr @scene, !"Scene", i32 0, i32 0,    i32 1, i32 16, i32 0, !{i32 0, i32 4}}

; A library's first record is its own. Tag 8 gives a stage, 6 the payload's bytes, and 7 the attributes'.
!dx.entryPoints = !{!2, !3, !4, !5}
!2 = !{null, !"", null, null, null}
!3 = !{ptr @generate, !"generate", null, null, !{i32 8, i32 7}}
!4 = !{ptr @hit, !"hit", null, null, !{i32 8, i32 10, i32 6, i32 4, i32 7, i32 8}}
!5 = !{ptr @miss, !"miss", null, null, !{i32 8, i32 11, i32 6, i32 4}}
