; A constructor without an effect costs an export nothing.
; RUN: dxil-opt -S -passes=dxil-run-constructors -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not=llvm.global_ctors --implicit-check-not=@constructed

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }]
    [{ i32, ptr, ptr } { i32 65535, ptr @idle, ptr null }]

define internal void @idle() {
  ret void
}

; CHECK-LABEL: define i32 @get(
; CHECK-NEXT: ret i32 1
define i32 @get() {
  ret i32 1
}
