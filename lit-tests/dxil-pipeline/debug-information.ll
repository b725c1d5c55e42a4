; Debug information is dropped with a warning, and leaves no trace in the container.
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.0-compute %s -o %t.dxil 2>&1 | FileCheck %s
; RUN: %validate %t.dxil
; RUN: opt -strip-debug %s | dxil-opt -mtriple=dxil-pc-shadermodel6.0-compute - | cmp - %t.dxil

%Buffer = type target("dx.RawBuffer", i32, 1, 0)

; CHECK: warning: debug information is dropped
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" !dbg !3 {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null), !dbg !4
    #dbg_value(i32 7, !5, !DIExpression(), !4)
  call void @llvm.dx.resource.store.rawbuffer(%Buffer %buffer, i32 0, i32 0, i32 7), !dbg !4
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "shader.c", directory: "")
!3 = distinct !DISubprogram(name: "main", file: !2, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 2, scope: !3)
!5 = !DILocalVariable(name: "x", scope: !3)
