; Markers vanish, a hint gives way to its operand, and only hints about loops and branches stay attached.
; RUN: dxil-opt -S -passes=dxil-strip-hints %s | FileCheck %s --implicit-check-not=llvm.lifetime --implicit-check-not=llvm.assume --implicit-check-not=!range

; CHECK-LABEL: define i32 @f(
; CHECK-NEXT: %slot = alloca i32
; CHECK-NEXT: %x = load i32, ptr %slot, align 4{{$}}
; CHECK-NEXT: br i1 %c, label %yes, label %no, !hlsl.controlflow.hint
; CHECK: ret i32 %x
define i32 @f(i1 %c) {
  %slot = alloca i32
  call void @llvm.lifetime.start(ptr %slot)
  call void @llvm.assume(i1 %c)
  %x = load i32, ptr %slot, !range !0
  %likely = call i32 @llvm.expect(i32 %x, i32 1)
  br i1 %c, label %yes, label %no, !hlsl.controlflow.hint !1
yes:
  ret i32 %likely
no:
  ret i32 0
}

!0 = !{i32 0, i32 2}
!1 = !{!"hlsl.controlflow.hint", i32 1}
