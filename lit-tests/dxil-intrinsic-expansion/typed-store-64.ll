; A typed store of 64-bit numbers writes words, each low one before its high one.
; RUN: dxil-opt -S -passes=dxil-intrinsic-expansion -mtriple=dxil-pc-shadermodel6.6-compute %s | FileCheck %s

%Doubles = type target("dx.TypedBuffer", double, 1, 0, 0)
%Pairs = type target("dx.TypedBuffer", <2 x double>, 1, 0, 0)
%Integers = type target("dx.TypedBuffer", i64, 1, 0, 0)

; CHECK-LABEL: define void @double(
; CHECK: %1 = call { i32, i32 } @llvm.dx.splitdouble.i32(double %d)
; CHECK-NEXT: %2 = extractvalue { i32, i32 } %1, 0
; CHECK-NEXT: %3 = extractvalue { i32, i32 } %1, 1
; CHECK-NEXT: %4 = insertelement <2 x i32> poison, i32 %2, i32 0
; CHECK-NEXT: %5 = insertelement <2 x i32> %4, i32 %3, i32 1
; CHECK-NEXT: call void @llvm.dx.resource.store.typedbuffer.tdx.TypedBuffer_f64_1_0_0t.v2i32({{.*}} %buffer, i32 3, <2 x i32> %5)
; CHECK-NEXT: ret void
define void @double(double %d) {
  %buffer = call %Doubles @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call void @llvm.dx.resource.store.typedbuffer(%Doubles %buffer, i32 3, double %d)
  ret void
}

; CHECK-LABEL: define void @two_doubles(
; CHECK: %1 = call { <2 x i32>, <2 x i32> } @llvm.dx.splitdouble.v2i32(<2 x double> %d)
; CHECK-NEXT: %2 = extractvalue { <2 x i32>, <2 x i32> } %1, 0
; CHECK-NEXT: %3 = extractvalue { <2 x i32>, <2 x i32> } %1, 1
; CHECK-NEXT: %4 = shufflevector <2 x i32> %2, <2 x i32> %3, <4 x i32> <i32 0, i32 2, i32 1, i32 3>
; CHECK-NEXT: call void @llvm.dx.resource.store.typedbuffer.{{.*}} %buffer, i32 0, <4 x i32> %4)
define void @two_doubles(<2 x double> %d) {
  %buffer = call %Pairs @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call void @llvm.dx.resource.store.typedbuffer(%Pairs %buffer, i32 0, <2 x double> %d)
  ret void
}

; CHECK-LABEL: define void @integer(
; CHECK: %1 = trunc i64 %i to i32
; CHECK-NEXT: %2 = lshr i64 %i, 32
; CHECK-NEXT: %3 = trunc i64 %2 to i32
; CHECK-NEXT: %4 = insertelement <2 x i32> poison, i32 %1, i32 0
; CHECK-NEXT: %5 = insertelement <2 x i32> %4, i32 %3, i32 1
; CHECK-NEXT: call void @llvm.dx.resource.store.typedbuffer.{{.*}} %buffer, i32 0, <2 x i32> %5)
define void @integer(i64 %i) {
  %buffer = call %Integers @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call void @llvm.dx.resource.store.typedbuffer(%Integers %buffer, i32 0, i64 %i)
  ret void
}
