; A lane chosen at run time becomes a choice among scalars.
; RUN: dxil-opt -S -passes=dxil-split-values -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not=extractelement

; CHECK: [[IS_FIRST:%.*]] = icmp eq i32 %lane, 0
; CHECK-NEXT: [[RESULT:%.*]] = select i1 [[IS_FIRST]], i32 5, i32 6
; CHECK-NEXT: ret i32 [[RESULT]]
define i32 @f(i32 %lane) {
  %result = extractelement <2 x i32> <i32 5, i32 6>, i32 %lane
  ret i32 %result
}
