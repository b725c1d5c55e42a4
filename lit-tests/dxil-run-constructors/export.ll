; An export runs the constructors unless its thread already has.
; RUN: dxil-opt -S -passes=dxil-run-constructors -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not=llvm.global_ctors --implicit-check-not='call void'

@value = internal global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }]
    [{ i32, ptr, ptr } { i32 65535, ptr @construct, ptr null }]

define internal void @construct() {
  store i32 42, ptr @value
  ret void
}

; CHECK-LABEL: define i32 @get(
; CHECK-NEXT: [[DONE:%.*]] = load i32, ptr @constructed
; CHECK-NEXT: [[FIRST:%.*]] = icmp eq i32 [[DONE]], 0
; CHECK-NEXT: store i32 1, ptr @constructed
; CHECK-NEXT: br i1 [[FIRST]]
; CHECK: store i32 42, ptr @value
; CHECK: %value = load i32, ptr @value
define i32 @get() {
  %value = load i32, ptr @value
  ret i32 %value
}
