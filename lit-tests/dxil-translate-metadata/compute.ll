; A compute shader's record has its flags, its group and its wave size. Unknown lists are dropped.
; RUN: dxil-opt -S -passes=dxil-translate-metadata -mtriple=dxil-pc-shadermodel6.6-compute %s | FileCheck %s --implicit-check-not=!unknown

; CHECK-DAG: !dx.valver = !{[[VALIDATOR:![0-9]+]]}
; CHECK-DAG: !dx.shaderModel = !{[[MODEL:![0-9]+]]}
; CHECK-DAG: !dx.version = !{[[VERSION:![0-9]+]]}
; CHECK-DAG: !dx.entryPoints = !{[[MAIN:![0-9]+]]}
; CHECK-DAG: [[VALIDATOR]] = !{i32 1, i32 8}
; CHECK-DAG: [[MODEL]] = !{!"cs", i32 6, i32 6}
; CHECK-DAG: [[VERSION]] = !{i32 1, i32 6}
; CHECK-DAG: [[MAIN]] = !{ptr @main, !"main", null, null, [[PROPERTIES:![0-9]+]]}
; CHECK-DAG: [[PROPERTIES]] = !{i32 0, i64 524288, i32 4, [[GROUP:![0-9]+]], i32 11, [[WAVE:![0-9]+]]}
; CHECK-DAG: [[GROUP]] = !{i32 8, i32 4, i32 2}
; CHECK-DAG: [[WAVE]] = !{i32 32}
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,2" "hlsl.wavesize"="32,0,0" {
  %lane = call i32 @llvm.dx.wave.getlaneindex()
  ret void
}

!unknown = !{!0}
!0 = !{}
