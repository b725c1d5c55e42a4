; Branches that already nest are left as they are.
; RUN: dxil-opt -S -passes=dxil-untangle-control-flow -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK-LABEL: define i32 @f(
; CHECK-NEXT: entry:
; CHECK-NEXT: br i1 %c, label %then, label %done
; CHECK: done:
; CHECK-NEXT: %result = phi i32 [ 1, %then ], [ 2, %entry ]
define i32 @f(i1 %c) {
entry:
  br i1 %c, label %then, label %done
then:
  br label %done
done:
  %result = phi i32 [ 1, %then ], [ 2, %entry ]
  ret i32 %result
}
