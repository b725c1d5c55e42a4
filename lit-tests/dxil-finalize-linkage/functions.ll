; What no entry point or export reaches is deleted, and a hidden function becomes internal.
; RUN: dxil-opt -S -passes=dxil-finalize-linkage -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --check-prefixes=CHECK,LIBRARY --implicit-check-not=define
; RUN: dxil-opt -S -passes=dxil-finalize-linkage -mtriple=dxil-pc-shadermodel6.3-compute %s | FileCheck %s --implicit-check-not=define

define hidden void @unreached() {
  call void @unreached()
  ret void
}

; CHECK: define internal void @helper()
define hidden void @helper() {
  ret void
}

; CHECK: define void @called_export()
define void @called_export() {
  ret void
}

; LIBRARY: define void @export()
define void @export() {
  ret void
}

; CHECK: define void @main()
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  call void @helper()
  call void @called_export()
  ret void
}
