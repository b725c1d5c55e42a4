; A typed load of 64-bit numbers reads words from the same handle, and joins each pair.
; RUN: dxil-opt -S -passes=dxil-intrinsic-expansion -mtriple=dxil-pc-shadermodel6.6-compute %s | FileCheck %s --implicit-check-not=insertvalue --implicit-check-not='{ double, i1 }'

%Doubles = type target("dx.TypedBuffer", double, 1, 0, 0)
%Pairs = type target("dx.TypedBuffer", <2 x i64>, 1, 0, 0)

; CHECK-LABEL: define double @double(
; CHECK: %load = call { <2 x i32>, i1 } @llvm.dx.resource.load.typedbuffer.v2i32.tdx.TypedBuffer_f64_1_0_0t({{.*}} %buffer, i32 3)
; CHECK-NEXT: [[WORDS:%.*]] = extractvalue { <2 x i32>, i1 } %load, 0
; CHECK-NEXT: [[LOW:%.*]] = extractelement <2 x i32> [[WORDS]], i32 0
; CHECK-NEXT: [[HIGH:%.*]] = extractelement <2 x i32> [[WORDS]], i32 1
; CHECK-NEXT: [[DOUBLE:%.*]] = call double @llvm.dx.asdouble.i32(i32 [[LOW]], i32 [[HIGH]])
; CHECK-NEXT: ret double [[DOUBLE]]
define double @double() {
  %buffer = call %Doubles @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %load = call { double, i1 } @llvm.dx.resource.load.typedbuffer(%Doubles %buffer, i32 3)
  %data = extractvalue { double, i1 } %load, 0
  ret double %data
}

; The value is built even though nothing reads it.
; CHECK-LABEL: define void @two_integers(
; CHECK: %load = call { <4 x i32>, i1 } @llvm.dx.resource.load.typedbuffer.v4i32.tdx.TypedBuffer_v2i64_1_0_0t(
; CHECK-NEXT: %1 = extractvalue { <4 x i32>, i1 } %load, 0
; CHECK-NEXT: %2 = extractelement <4 x i32> %1, i32 0
; CHECK-NEXT: %3 = extractelement <4 x i32> %1, i32 1
; CHECK-NEXT: %4 = extractelement <4 x i32> %1, i32 2
; CHECK-NEXT: %5 = extractelement <4 x i32> %1, i32 3
; CHECK-NEXT: %6 = zext i32 %2 to i64
; CHECK-NEXT: %7 = zext i32 %3 to i64
; CHECK-NEXT: %8 = shl i64 %7, 32
; CHECK-NEXT: %9 = or i64 %6, %8
; CHECK-NEXT: %10 = insertelement <2 x i64> poison, i64 %9, i32 0
; CHECK-NEXT: %11 = zext i32 %4 to i64
; CHECK-NEXT: %12 = zext i32 %5 to i64
; CHECK-NEXT: %13 = shl i64 %12, 32
; CHECK-NEXT: %14 = or i64 %11, %13
; CHECK-NEXT: %15 = insertelement <2 x i64> %10, i64 %14, i32 1
; CHECK-NEXT: ret void
define void @two_integers() {
  %buffer = call %Pairs @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %load = call { <2 x i64>, i1 } @llvm.dx.resource.load.typedbuffer(%Pairs %buffer, i32 0)
  %data = extractvalue { <2 x i64>, i1 } %load, 0
  ret void
}
