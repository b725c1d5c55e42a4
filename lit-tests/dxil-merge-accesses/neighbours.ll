; Neighbouring loads of one element become one load, and neighbouring stores one store.
; RUN: dxil-opt -S -passes=dxil-merge-accesses -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not='call {{.*}}rawbuffer'

%Records = type target("dx.RawBuffer", [4 x i32], 1, 0)

; CHECK: [[LOAD:%.*]] = call { <2 x i32>, i1 } @llvm.dx.resource.load.rawbuffer{{.*}} %buffer, i32 %i, i32 4)
; CHECK-NEXT: [[DATA:%.*]] = extractvalue { <2 x i32>, i1 } [[LOAD]], 0
; CHECK-NEXT: [[X:%.*]] = extractelement <2 x i32> [[DATA]], i32 0
; CHECK-NEXT: [[Y:%.*]] = extractelement <2 x i32> [[DATA]], i32 1
; CHECK-NEXT: [[FIRST:%.*]] = insertelement <2 x i32> poison, i32 [[Y]], i32 0
; CHECK-NEXT: [[BOTH:%.*]] = insertelement <2 x i32> [[FIRST]], i32 [[X]], i32 1
; CHECK-NEXT: call void @llvm.dx.resource.store.rawbuffer{{.*}} %buffer, i32 %i, i32 0, <2 x i32> [[BOTH]])
define void @f(i32 %i) {
  %buffer = call %Records @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %a = call { i32, i1 } @llvm.dx.resource.load.rawbuffer(%Records %buffer, i32 %i, i32 4)
  %b = call { i32, i1 } @llvm.dx.resource.load.rawbuffer(%Records %buffer, i32 %i, i32 8)
  %x = extractvalue { i32, i1 } %a, 0
  %y = extractvalue { i32, i1 } %b, 0
  call void @llvm.dx.resource.store.rawbuffer(%Records %buffer, i32 %i, i32 4, i32 %x)
  call void @llvm.dx.resource.store.rawbuffer(%Records %buffer, i32 %i, i32 0, i32 %y)
  ret void
}
