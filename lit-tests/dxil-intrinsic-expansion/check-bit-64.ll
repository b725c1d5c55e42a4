; Only a status that is read is checked, and asks for tiled resources (0x1000).
; RUN: dxil-opt -S -dxil-intrinsic-expansion -dxil-op-lower %s | FileCheck %s --implicit-check-not='call i1 @dx.op.checkAccess'
; RUN: dxil-opt --filetype=null -passes=dxil-intrinsic-expansion,print-dx-shader-flags %s 2>&1 | FileCheck %s --check-prefix=FLAGS
target triple = "dxil-pc-shadermodel6.2-compute"

%Records = type target("dx.RawBuffer", <4 x double>, 0, 0)

; FLAGS: Function unread : 0x00000010
; CHECK-LABEL: define void @unread(
; CHECK-COUNT-2: @dx.op.rawBufferLoad.i32(
define void @unread() {
  %buffer = call %Records @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %load = call { <4 x double>, i1 } @llvm.dx.resource.load.rawbuffer(%Records %buffer, i32 0, i32 0)
  %mapped = extractvalue { <4 x double>, i1 } %load, 1
  ret void
}

; FLAGS: Function read : 0x00001010
; CHECK-LABEL: define i1 @read(
; CHECK: [[A:%.*]] = call i1 @dx.op.checkAccessFullyMapped.i32(
; CHECK: [[B:%.*]] = call i1 @dx.op.checkAccessFullyMapped.i32(
; CHECK-NEXT: and i1 [[A]], [[B]]
define i1 @read() {
  %buffer = call %Records @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %load = call { <4 x double>, i1 } @llvm.dx.resource.load.rawbuffer(%Records %buffer, i32 0, i32 0)
  %mapped = extractvalue { <4 x double>, i1 } %load, 1
  ret i1 %mapped
}
