; Up to shader model 6.2 a raw store of more than two 64-bit numbers becomes two stores of words.
; RUN: dxil-opt -S -passes=dxil-intrinsic-expansion -mtriple=dxil-pc-shadermodel6.2-compute %s | FileCheck %s
; RUN: dxil-opt -S -passes=dxil-intrinsic-expansion -mtriple=dxil-pc-shadermodel6.3-compute %s | FileCheck %s --check-prefix=NATIVE

%Records = type target("dx.RawBuffer", <3 x double>, 1, 0)

; NATIVE: call void @llvm.dx.resource.store.rawbuffer.{{.*}}, <3 x double> %d)

; CHECK: %4 = shufflevector <3 x i32> %2, <3 x i32> %3, <6 x i32> <i32 0, i32 3, i32 1, i32 4, i32 2, i32 5>
; CHECK-NEXT: %5 = shufflevector <6 x i32> %4, <6 x i32> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
; CHECK-NEXT: call void @llvm.dx.resource.store.rawbuffer.{{.*}} %buffer, i32 %i, i32 0, <4 x i32> %5)
; CHECK-NEXT: %6 = shufflevector <6 x i32> %4, <6 x i32> poison, <2 x i32> <i32 4, i32 5>
; CHECK-NEXT: call void @llvm.dx.resource.store.rawbuffer.{{.*}} %buffer, i32 %i, i32 16, <2 x i32> %6)
define void @f(i32 %i, <3 x double> %d) {
  %buffer = call %Records @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call void @llvm.dx.resource.store.rawbuffer(%Records %buffer, i32 %i, i32 0, <3 x double> %d)
  ret void
}
