; Every call is inlined, even a `noinline` one, and locals move to registers.
; RUN: dxil-opt -S -passes=dxil-inline -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not=define --implicit-check-not=alloca

define internal void @double(ptr %p) noinline {
  %x = load i32, ptr %p
  %twice = shl i32 %x, 1
  store i32 %twice, ptr %p
  ret void
}

; CHECK: define i32 @f(i32 %x)
; CHECK-NEXT: [[TWICE:%.*]] = shl i32 %x, 1
; CHECK-NEXT: ret i32 [[TWICE]]
define i32 @f(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  call void @double(ptr %slot)
  %result = load i32, ptr %slot
  ret i32 %result
}
