; A library has a record of its own, and then one for each entry point with its stage.
; RUN: dxil-opt -S -passes=dxil-translate-metadata -mtriple=dxil-pc-shadermodel6.8-library %s | FileCheck %s

; CHECK: !dx.entryPoints = !{[[LIBRARY:![0-9]+]], [[MAIN:![0-9]+]]}
; CHECK: !{!"lib", i32 6, i32 8}
; CHECK: [[LIBRARY]] = !{null, !"", null, null, null}
; CHECK: [[MAIN]] = !{ptr @main, !"main", null, null, [[PROPERTIES:![0-9]+]]}
; CHECK: [[PROPERTIES]] = !{i32 8, i32 5, i32 4, !{{[0-9]+}}, i32 23, [[WAVE:![0-9]+]]}
; CHECK: [[WAVE]] = !{i32 16, i32 64, i32 32}
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" "hlsl.wavesize"="16,64,32" {
  ret void
}

define void @export() {
  ret void
}
