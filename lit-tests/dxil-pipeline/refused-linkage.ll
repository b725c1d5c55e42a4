; Calls and symbols that DXIL cannot link are refused by name, and soon.
; RUN: split-file %s %t
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-library %t/recursion-by-table.ll 2>&1 | FileCheck %t/recursion-by-table.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-compute %t/undefined-in-table.ll 2>&1 | FileCheck %t/undefined-in-table.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-library %t/callback.ll 2>&1 | FileCheck %t/callback.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-library %t/weak-in-library.ll 2>&1 | FileCheck %t/weak-in-library.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-library %t/destructor-with-exports.ll 2>&1 | FileCheck %t/destructor-with-exports.ll
; RUN: not dxil-opt -S -mtriple=dxil-pc-shadermodel6.6-compute %t/undefined-constructor.ll 2>&1 | FileCheck %t/undefined-constructor.ll

;--- recursion-by-table.ll
; CHECK: error: `walk` may call itself through a pointer
@steps = internal constant [2 x ptr] [ptr @stop, ptr @walk]
define internal i32 @stop(i32 %x) {
  ret i32 %x
}
define i32 @f(i32 %x) {
  %y = call i32 @walk(i32 %x)
  ret i32 %y
}
define internal i32 @walk(i32 %x) {
  %bit = and i32 %x, 1
  %at = getelementptr ptr, ptr @steps, i32 %bit
  %step = load ptr, ptr %at
  %half = lshr i32 %x, 1
  %left = call i32 %step(i32 %half)
  %right = call i32 %step(i32 %left)
  ret i32 %right
}

;--- undefined-in-table.ll
; CHECK: error: the function `missing` is called, but not defined
@steps = internal constant [2 x ptr] [ptr @idle, ptr @missing]
declare void @missing()
define internal void @idle() {
  ret void
}
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %at = getelementptr ptr, ptr @steps, i32 %id
  %step = load ptr, ptr %at
  call void %step()
  ret void
}

;--- callback.ll
; CHECK: error: this call goes through a pointer parameter
define void @f(ptr %callback) {
  call void %callback()
  ret void
}

;--- weak-in-library.ll
; CHECK: error: the weak symbol `@hook` is used, but not defined
declare extern_weak void @hook()
define i1 @f() {
  %is.there = icmp ne ptr @hook, null
  ret i1 %is.there
}

;--- destructor-with-exports.ll
; CHECK: error: the destructor `finish` cannot run in a library with exports
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @finish, ptr null }]
define void @finish() {
  ret void
}

;--- undefined-constructor.ll
; CHECK: error: the function `start` is called, but not defined
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]
declare void @start()
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}
