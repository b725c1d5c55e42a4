; A handle that is only stored goes, with its name. One that is read stays, and so does other dead code.
; RUN: dxil-opt -S -passes=dxil-remove-unused-resources -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not='{{[@%]}}unread'

%Buffer = type target("dx.RawBuffer", i32, 1, 0)

@unread = internal global %Buffer poison
@unread.name = private constant [2 x i8] c"A\00"

; CHECK-LABEL: define i32 @f(
; CHECK-NEXT: %read = call
; CHECK-NEXT: %dead = add i32 1, 2
define i32 @f() {
  %unread = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @unread.name)
  store %Buffer %unread, ptr @unread
  %read = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %dead = add i32 1, 2
  %size = call i32 @llvm.dx.resource.getdimensions.x(%Buffer %read)
  ret i32 %size
}
