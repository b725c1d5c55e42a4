; A handle kept in a global is made anew where it is loaded, even in another function.
; RUN: dxil-opt -S -passes=dxil-forward-handles -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not='load target' --implicit-check-not='store target'

%Buffer = type target("dx.RawBuffer", i32, 1, 0)

@buffer = internal global %Buffer poison

define void @bind() {
  %handle = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 5, i32 1, i32 0, ptr null)
  store %Buffer %handle, ptr @buffer
  ret void
}

; CHECK-LABEL: define i32 @size(
; CHECK-NEXT: [[HANDLE:%.*]] = call {{.*}}handlefrombinding{{.*}}(i32 0, i32 5, i32 1, i32 0, ptr null)
; CHECK-NEXT: getdimensions.x{{.*}} [[HANDLE]])
define i32 @size() {
  %handle = load %Buffer, ptr @buffer
  %size = call i32 @llvm.dx.resource.getdimensions.x(%Buffer %handle)
  ret i32 %size
}
