; A handle loaded from a global or an alloca becomes the call that made it. The stores stay.
; RUN: dxil-opt -S -passes=dxil-forward-handle-accesses -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not='load target'

%Buffer = type target("dx.RawBuffer", i32, 1, 0)

@buffer = internal global %Buffer poison

; CHECK: store {{.*}} %fixed, ptr @buffer
; CHECK-NEXT: store {{.*}} %chosen, ptr %slot
; CHECK-NEXT: getdimensions.x{{.*}} %fixed)
; CHECK-NEXT: getdimensions.x{{.*}} %chosen)
define void @f(i32 %i) {
  %slot = alloca %Buffer
  %fixed = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %chosen = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 4, i32 %i, ptr null)
  store %Buffer %fixed, ptr @buffer
  store %Buffer %chosen, ptr %slot
  %a = load %Buffer, ptr @buffer
  %b = load %Buffer, ptr %slot
  %size.a = call i32 @llvm.dx.resource.getdimensions.x(%Buffer %a)
  %size.b = call i32 @llvm.dx.resource.getdimensions.x(%Buffer %b)
  ret void
}
