; A module without a data layout gets DXIL's, as in `opt`: three floats take 12 bytes, not 16.

; RUN: dxil-opt -S -passes=instsimplify -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s
; RUN: echo 'target triple = "dxil-pc-shadermodel6.3-library"' > %t.triple
; RUN: cat %t.triple %s | dxil-opt -S -passes=instsimplify | FileCheck %s

; CHECK: ret i32 12
define i32 @size() {
  %end = getelementptr <3 x float>, ptr null, i32 1
  %size = ptrtoint ptr %end to i32
  ret i32 %size
}
