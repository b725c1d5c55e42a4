; Independent errors come in one run, each with its place, and in colour only on request.

; RUN: not dxil-opt %s 2>&1 | FileCheck %s --strict-whitespace
; RUN: env CLICOLOR_FORCE=1 not dxil-opt %s 2>&1 | tr -d "\033" | FileCheck %s --check-prefix=COLOUR

;      CHECK:{{^}}blur.c:14:9: error: {{.*}}`elsewhere`
; CHECK-NEXT:{{^ *}}|{{$}}
; CHECK-NEXT:{{^ *}}= in function `main`: call void @elsewhere(){{$}}
;      CHECK:{{^}}error: {{.*}}assembly
;      CHECK:{{^ *}}= in function `main`: call void asm

; COLOUR: [91merror[0m

target triple = "dxil-pc-shadermodel6.0-compute"

declare void @elsewhere()

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" !dbg !3 {
  call void @elsewhere(), !dbg !4
  call void asm sideeffect "nop", ""()
  ret void
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "blur.c", directory: "")
!3 = distinct !DISubprogram(name: "main", file: !2, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 14, column: 9, scope: !3)
