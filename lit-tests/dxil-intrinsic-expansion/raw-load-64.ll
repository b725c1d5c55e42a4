; Up to shader model 6.2 a raw load moves at most four words, and a second one reads 16 bytes on.
; RUN: dxil-opt -S -passes=dxil-intrinsic-expansion -mtriple=dxil-pc-shadermodel6.2-compute %s | FileCheck %s
; RUN: dxil-opt -S -passes=dxil-intrinsic-expansion -mtriple=dxil-pc-shadermodel6.3-compute %s | FileCheck %s --check-prefix=NATIVE

%Records = type target("dx.RawBuffer", <3 x double>, 0, 0)
%Bytes = type target("dx.RawBuffer", i8, 0, 0)

; NATIVE: %load = call { <3 x double>, i1 } @llvm.dx.resource.load.rawbuffer
; NATIVE: %load = call { <4 x i64>, i1 } @llvm.dx.resource.load.rawbuffer

; CHECK-LABEL: define i1 @structured(
; CHECK: [[FIRST:%.*]] = call { <4 x i32>, i1 } @llvm.dx.resource.load.rawbuffer.{{.*}} %buffer, i32 %i, i32 0)
; CHECK: [[X:%.*]] = insertelement <3 x double> poison, double %{{.*}}, i32 0
; CHECK: [[XY:%.*]] = insertelement <3 x double> [[X]], double %{{.*}}, i32 1
; CHECK-NEXT: [[SECOND:%.*]] = call { <2 x i32>, i1 } @llvm.dx.resource.load.rawbuffer.{{.*}} %buffer, i32 %i, i32 16)
; CHECK: insertelement <3 x double> [[XY]], double %{{.*}}, i32 2
; CHECK-NEXT: [[A:%.*]] = extractvalue { <4 x i32>, i1 } [[FIRST]], 1
; CHECK-NEXT: [[B:%.*]] = extractvalue { <2 x i32>, i1 } [[SECOND]], 1
; CHECK-NEXT: [[BOTH:%.*]] = and i1 [[A]], [[B]]
; CHECK-NEXT: ret i1 [[BOTH]]
define i1 @structured(i32 %i) {
  %buffer = call %Records @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %load = call { <3 x double>, i1 } @llvm.dx.resource.load.rawbuffer(%Records %buffer, i32 %i, i32 0)
  %data = extractvalue { <3 x double>, i1 } %load, 0
  %mapped = extractvalue { <3 x double>, i1 } %load, 1
  ret i1 %mapped
}

; A byte-address buffer has no offset operand, so its index moves.
; CHECK-LABEL: define void @bytes(
; CHECK: call { <4 x i32>, i1 } @llvm.dx.resource.load.rawbuffer.{{.*}} %buffer, i32 %i, i32 poison)
; CHECK-NEXT: [[NEXT:%.*]] = add i32 %i, 16
; CHECK-NEXT: call { <4 x i32>, i1 } @llvm.dx.resource.load.rawbuffer.{{.*}} %buffer, i32 [[NEXT]], i32 poison)
define void @bytes(i32 %i) {
  %buffer = call %Bytes @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %load = call { <4 x i64>, i1 } @llvm.dx.resource.load.rawbuffer(%Bytes %buffer, i32 %i, i32 poison)
  ret void
}
