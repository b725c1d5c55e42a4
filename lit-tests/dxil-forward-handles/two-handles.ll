; A place that holds two handles in turn is left to the memory pass.
; RUN: dxil-opt -S -passes=dxil-forward-handles -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

%Buffer = type target("dx.RawBuffer", i32, 1, 0)

; CHECK-COUNT-2: store target
; CHECK-NEXT: %handle = load target
define i32 @f() {
  %slot = alloca %Buffer
  %first = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %second = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  store %Buffer %first, ptr %slot
  store %Buffer %second, ptr %slot
  %handle = load %Buffer, ptr %slot
  %size = call i32 @llvm.dx.resource.getdimensions.x(%Buffer %handle)
  ret i32 %size
}
