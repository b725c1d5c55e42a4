; What DXC writes and our own lowering does not is legal, and stays as it is.

; RUN: dxil-opt %s -o %t.dxil && %validate %t.dxil
; RUN: dxil-opt %t.dxil -o %t.again.dxil && cmp %t.dxil %t.again.dxil
; RUN: dxil-opt -S %t.again.dxil | FileCheck %s --implicit-check-not=barrier

; CHECK: @shared = addrspace(3) global [4 x i32] zeroinitializer
; CHECK: alloca [2 x i1], align 4, !dxil.unstated.alignment
; CHECK: call %dx.types.CBufRet.f16 @dx.op.cbufferLoadLegacy.f16(
; CHECK: fadd fast half
; CHECK: store i1

target triple = "dxil-pc-shadermodel6.0-compute"

%dx.types.Handle = type { ptr }
%dx.types.CBufRet.f16 = type { half, half, half, half }
%Constants = type { half }

@shared = addrspace(3) global [4 x i32] zeroinitializer
@constants = external constant %Constants

declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.CBufRet.f16 @dx.op.cbufferLoadLegacy.f16(i32, %dx.types.Handle, i32)
declare i32 @dx.op.threadId.i32(i32, i32)

define void @main() {
  %flags = alloca [2 x i1], align 4, !dxil.unstated.alignment !{}
  %handle = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)
  %thread = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %row = call %dx.types.CBufRet.f16 @dx.op.cbufferLoadLegacy.f16(i32 59, %dx.types.Handle %handle, i32 0)
  %x = extractvalue %dx.types.CBufRet.f16 %row, 0
  %twice = fadd fast half %x, %x
  %is_large = fcmp fast ogt half %twice, 0xH3C00
  %flag = getelementptr [2 x i1], ptr %flags, i32 0, i32 %thread
  store i1 %is_large, ptr %flag, align 4
  %cell = getelementptr [4 x i32], ptr addrspace(3) @shared, i32 0, i32 %thread
  store i32 %thread, ptr addrspace(3) %cell, align 4
  ret void
}

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.resources = !{!3}
!dx.entryPoints = !{!4}
!llvm.module.flags = !{!5}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 8}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{null, null, !{!{i32 0, ptr @constants, !"Constants", i32 0, i32 0, i32 1, i32 4, null}}, null}
!4 = !{ptr @main, !"main", null, !3, !{i32 4, !{i32 2, i32 1, i32 1}}}
!5 = !{i32 1, !"dxil.minimum-precision", i32 1}
