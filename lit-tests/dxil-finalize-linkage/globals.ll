; Private and unused variables become internal. Declarations and used external ones stay.
; RUN: dxil-opt -S -passes=dxil-finalize-linkage -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK: @private = internal global i32 1
; CHECK-NEXT: @unused = internal global i32 2
; CHECK-NEXT: @used = global i32 3
; CHECK-NEXT: @declared = external global i32
@private = private global i32 1
@unused = global i32 2
@used = global i32 3
@declared = external global i32

define void @f() {
  store i32 0, ptr @private
  store i32 0, ptr @used
  ret void
}
