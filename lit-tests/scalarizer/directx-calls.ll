; A vector `llvm.dx.*` call is split as LLVM's own are: each lane is extracted just before its call.
; RUN: dxil-opt -S -passes=scalarizer %s | FileCheck %s
; RUN: dxil-opt -S -passes='function(scalarizer)' %s | FileCheck %s

; CHECK-LABEL: define <2 x float> @read(
; CHECK-NEXT: %x.i0 = extractelement <2 x float> %x, i64 0
; CHECK-NEXT: %read.i0 = call float @llvm.dx.wave.readlane.f32(float %x.i0, i32 %lane)
; CHECK-NEXT: %x.i1 = extractelement <2 x float> %x, i64 1
; CHECK-NEXT: %read.i1 = call float @llvm.dx.wave.readlane.f32(float %x.i1, i32 %lane)
; CHECK-NEXT: %read.upto0 = insertelement <2 x float> poison, float %read.i0, i64 0
; CHECK-NEXT: %read = insertelement <2 x float> %read.upto0, float %read.i1, i64 1
; CHECK-NEXT: ret <2 x float> %read
define <2 x float> @read(<2 x float> %x, i32 %lane) {
  %read = call <2 x float> @llvm.dx.wave.readlane(<2 x float> %x, i32 %lane)
  ret <2 x float> %read
}
