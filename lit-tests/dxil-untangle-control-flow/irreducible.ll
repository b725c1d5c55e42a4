; A loop with two entries gets one.
; RUN: opt -disable-output -passes='print<cycles>' %s 2>&1 | FileCheck %s --check-prefix=BEFORE
; RUN: dxil-opt -S -passes=dxil-untangle-control-flow -mtriple=dxil-pc-shadermodel6.3-library %s \
; RUN:   | opt -disable-output -passes='print<cycles>' 2>&1 | FileCheck %s --implicit-check-not=entries

; BEFORE: depth=1: entries({{[^ )]+}} {{[^ )]+}})
; CHECK: depth=1: entries({{[^ )]+}})
define void @f(ptr %p, i1 %c, i1 %again) {
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %p
  br label %b
b:
  store i32 2, ptr %p
  br i1 %again, label %a, label %done
done:
  ret void
}
