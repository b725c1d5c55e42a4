; Each part of the container but the code becomes a global, and the module compiles as before.
; RUN: dxil-opt -S -dxil-globals %s | FileCheck %s --implicit-check-not=@dx.dxil
; RUN: dxil-opt -S -dxil-embed -dxil-container-globals %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: dxil-opt %s -o %t.direct && dxil-opt %t.ll -o %t.again && cmp %t.direct %t.again

target triple = "dxil-pc-shadermodel6.6-compute"

; CHECK: @dx.sfi0 = private constant [8 x i8] zeroinitializer, section "SFI0", align 4
; CHECK: @dx.isg1 = {{.*}} section "ISG1"
; CHECK: @dx.psv0 = {{.*}}main{{.*}} section "PSV0"
; CHECK: @dx.rts0 = private constant [24 x i8] c"\02\00\00\00{{.*}}\01\00\00\00", section "RTS0"
; CHECK: @dx.hash = private constant [20 x i8]
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="2,1,1" {
  ret void
}

!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !{!{!"RootFlags", i32 1}}, i32 2}
