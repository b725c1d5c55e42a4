; A constant index stays inside its array, and the compiler names itself.
; RUN: dxil-opt -S -passes=dxil-seal %s | FileCheck %s

@table = internal global [4 x i32] zeroinitializer

; CHECK: getelementptr [2 x i32], ptr %local, i32 0, i32 0
; CHECK: store i32 1, ptr getelementptr ([4 x i32], ptr @table, i32 0, i32 3)
; CHECK: !llvm.ident = !{[[NAME:.*]]}
; CHECK: [[NAME]] = !{!"dxil-opt {{.*}}"}
define void @f() {
  %local = alloca [2 x i32]
  %before = getelementptr [2 x i32], ptr %local, i32 0, i32 -1
  store i32 1, ptr getelementptr ([4 x i32], ptr @table, i32 0, i32 9)
  ret void
}
