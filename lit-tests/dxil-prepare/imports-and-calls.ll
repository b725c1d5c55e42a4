; Imports and calls lose their claims too, and the triple need not name a shader model.
; RUN: dxil-opt -S -passes=dxil-prepare -mtriple=dxil %s | FileCheck %s

; CHECK: declare i32 @import(i32)
declare noundef i32 @import(i32 noundef)

; CHECK: %y = call i32 @import(i32 %x)
define i32 @f(i32 %x) {
  %y = call noundef i32 @import(i32 noundef %x)
  ret i32 %y
}
