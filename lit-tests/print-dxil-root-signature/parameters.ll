; Every kind of parameter is printed with its fields.
; RUN: dxil-opt --filetype=null -passes='print<dxil-root-signature>' -mtriple=dxil-pc-shadermodel6.6-compute %s 2>&1 | FileCheck %s --match-full-lines

; CHECK: Root Signature Definitions
; CHECK-NEXT: Definition for 'main':
; CHECK-NEXT: Flags: 0x000011
; CHECK-NEXT: Version: 2
; CHECK-NEXT: RootParametersOffset: 24
; CHECK-NEXT: NumParameters: 3
; CHECK-NEXT: - Parameter Type: Constants32Bit
; CHECK-NEXT:   Shader Visibility: All
; CHECK-NEXT:   Register Space: 7
; CHECK-NEXT:   Shader Register: 6
; CHECK-NEXT:   Num 32 Bit Values: 4
; CHECK-NEXT: - Parameter Type: UAV
; CHECK-NEXT:   Shader Visibility: Pixel
; CHECK-NEXT:   Register Space: 2
; CHECK-NEXT:   Shader Register: 1
; CHECK-NEXT:   Flags: 8
; CHECK-NEXT: - Parameter Type: DescriptorTable
; CHECK-NEXT:   Shader Visibility: All
; CHECK-NEXT:   NumRanges: 1
; CHECK-NEXT:   - Range Type: SRV
; CHECK-NEXT:     Register Space: 9
; CHECK-NEXT:     Base Shader Register: 8
; CHECK-NEXT:     Num Descriptors: 3
; CHECK-NEXT:     Offset In Descriptors From Table Start: 4294967295
; CHECK-NEXT:     Flags: 2
; CHECK-NEXT: NumStaticSamplers: 0
; CHECK-NEXT: StaticSamplersOffset: 116
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}

!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !{!1, !2, !3, !4}, i32 2}
!1 = !{!"RootFlags", i32 17}
!2 = !{!"RootConstants", i32 0, i32 6, i32 7, i32 4}
!3 = !{!"RootUAV", i32 5, i32 1, i32 2, i32 8}
!4 = !{!"DescriptorTable", i32 0, !{!"SRV", i32 3, i32 8, i32 9, i32 -1, i32 2}}
