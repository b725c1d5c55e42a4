; Resources are listed by class. No entry point is needed, and ops can still be lowered afterwards.
; RUN: dxil-opt -S -passes=dxil-translate-metadata,dxil-op-lower -mtriple=dxil-pc-shadermodel6.0-compute %s | FileCheck %s

%Texels = type target("dx.TypedBuffer", <4 x float>, 0, 0, 0)
%Records = type target("dx.RawBuffer", { i32, float }, 1, 0)
%Constants = type target("dx.CBuffer", <{ [3 x i32] }>)

@name = private constant [7 x i8] c"Texels\00"

; CHECK: @dx.op.createHandle(i32 57, i8 0, i32 0, i32 2, i1 false)
; CHECK: !dx.resources = !{[[ALL:![0-9]+]]}
; CHECK: [[ALL]] = !{[[SRVS:![0-9]+]], [[UAVS:![0-9]+]], [[CBUFFERS:![0-9]+]], null}
; CHECK-NEXT: [[SRVS]] = !{[[SRV:![0-9]+]]}
; CHECK-NEXT: [[SRV]] = !{i32 0, ptr @Texels, !"Texels", i32 1, i32 2, i32 3, i32 10, i32 0, [[TYPE:![0-9]+]]}
; CHECK-NEXT: [[TYPE]] = !{i32 0, i32 9}
; CHECK-NEXT: [[UAVS]] = !{[[UAV:![0-9]+]]}
; CHECK-NEXT: [[UAV]] = !{i32 0, ptr @{{.*}}, !"", i32 0, i32 4, i32 1, i32 12, i1 false, i1 true, i1 false, [[STRIDE:![0-9]+]]}
; CHECK-NEXT: [[STRIDE]] = !{i32 1, i32 8}
; CHECK-NEXT: [[CBUFFERS]] = !{[[CBUFFER:![0-9]+]]}
; CHECK-NEXT: [[CBUFFER]] = !{i32 0, ptr @{{.*}}, !"", i32 0, i32 5, i32 1, i32 12, null}
define void @f() {
  %texels = call %Texels @llvm.dx.resource.handlefrombinding(i32 1, i32 2, i32 3, i32 0, ptr @name)
  %records = call %Records @llvm.dx.resource.handlefrombinding(i32 0, i32 4, i32 1, i32 0, ptr null)
  %constants = call %Constants @llvm.dx.resource.handlefrombinding(i32 0, i32 5, i32 1, i32 0, ptr null)
  %old = call i32 @llvm.dx.resource.updatecounter(%Records %records, i8 1)
  ret void
}
