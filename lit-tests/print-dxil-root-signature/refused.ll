; A field that is out of range is named, with its value.
; RUN: split-file %s %t
; RUN: not dxil-opt -S -passes='print<dxil-root-signature>' -mtriple=dxil-pc-shadermodel6.6-compute %t/version.ll 2>&1 | FileCheck %t/version.ll
; RUN: not dxil-opt -S -passes='print<dxil-root-signature>' -mtriple=dxil-pc-shadermodel6.6-compute %t/flags.ll 2>&1 | FileCheck %t/flags.ll
; RUN: not dxil-opt -S -passes='print<dxil-root-signature>' -mtriple=dxil-pc-shadermodel6.6-compute %t/visibility.ll 2>&1 | FileCheck %t/visibility.ll
; RUN: not dxil-opt -S -passes='print<dxil-root-signature>' -mtriple=dxil-pc-shadermodel6.6-compute %t/space.ll 2>&1 | FileCheck %t/space.ll
; RUN: not dxil-opt -S -passes='print<dxil-root-signature>' -mtriple=dxil-pc-shadermodel6.6-compute %t/descriptor-flags.ll 2>&1 | FileCheck %t/descriptor-flags.ll
; RUN: not dxil-opt -S -passes='print<dxil-root-signature>' -mtriple=dxil-pc-shadermodel6.6-compute %t/count.ll 2>&1 | FileCheck %t/count.ll
; RUN: not dxil-opt -S -passes='print<dxil-root-signature>' -mtriple=dxil-pc-shadermodel6.6-compute %t/element.ll 2>&1 | FileCheck %t/element.ll

;--- version.ll
; CHECK: error: Invalid value for Version: 4
define void @main() {
  ret void
}
!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !{}, i32 4}

;--- flags.ll
; CHECK: error: Invalid value for RootFlags: 4096
define void @main() {
  ret void
}
!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !{!{!"RootFlags", i32 4096}}, i32 2}

;--- visibility.ll
; CHECK: error: Invalid value for ShaderVisibility: 8
define void @main() {
  ret void
}
!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !{!{!"RootConstants", i32 8, i32 0, i32 0, i32 1}}, i32 2}

;--- space.ll
; CHECK: error: Invalid value for RegisterSpace: 4294967280
define void @main() {
  ret void
}
!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !{!{!"RootSRV", i32 0, i32 0, i32 -16, i32 0}}, i32 2}

;--- descriptor-flags.ll
; CHECK: error: Invalid value for RootDescriptorFlag: 6
define void @main() {
  ret void
}
!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !{!{!"RootSRV", i32 0, i32 0, i32 0, i32 6}}, i32 2}

;--- count.ll
; CHECK: error: Invalid value for NumDescriptors: 0
define void @main() {
  ret void
}
!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !{!{!"DescriptorTable", i32 0, !{!"UAV", i32 0, i32 0, i32 0, i32 -1, i32 0}}}, i32 2}

;--- element.ll
; CHECK: error: Invalid Root Signature Element: RootTexture
define void @main() {
  ret void
}
!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !{!{!"RootTexture"}}, i32 2}
