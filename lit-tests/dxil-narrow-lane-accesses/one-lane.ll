; One lane of a vector in memory is read or written alone, at an index that cannot leave the vector.
; RUN: dxil-opt -S -passes=dxil-narrow-lane-accesses -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not='x float>'

; CHECK-LABEL: define float @read(
; CHECK: [[LANE:%.*]] = and i32 %{{.*}}, 3
; CHECK-NEXT: [[CELL:%.*]] = getelementptr inbounds [4 x i8], ptr %p, i32 [[LANE]]
; CHECK-NEXT: [[X:%.*]] = load float, ptr [[CELL]], align 4
; CHECK-NEXT: ret float [[X]]
define float @read(ptr %p, i32 %lane) {
  %vector = load <4 x float>, ptr %p
  %x = extractelement <4 x float> %vector, i32 %lane
  ret float %x
}

; CHECK-LABEL: define void @write(
; CHECK-NEXT: [[CELL:%.*]] = getelementptr inbounds [4 x i8], ptr %p, i32 2
; CHECK-NEXT: store float %x, ptr [[CELL]], align 4
; CHECK-NEXT: ret void
define void @write(ptr %p, float %x) {
  %old = load <4 x float>, ptr %p
  %new = insertelement <4 x float> %old, float %x, i32 2
  store <4 x float> %new, ptr %p
  ret void
}
