; Each kind of instruction sets its own flags.
; RUN: dxil-opt --filetype=null -passes=print-dx-shader-flags -mtriple=dxil-pc-shadermodel6.6-library %s 2>&1 | FileCheck %s

%Input = type target("dx.TypedBuffer", <2 x float>, 0, 0, 0)
%Output = type target("dx.TypedBuffer", <2 x float>, 1, 0, 0)

@shared = addrspace(3) global i64 undef

; CHECK: Function double_extensions : 0x00000044
define double @double_extensions(double %x) {
  %quotient = fdiv double 1.0, %x
  ret double %quotient
}

; CHECK: Function low_precision : 0x00000020
define half @low_precision(half %x) {
  %sum = fadd half %x, %x
  ret half %sum
}

; CHECK: Function wide_lane_index : 0x00000000
define float @wide_lane_index(<2 x float> %x) {
  %lane = extractelement <2 x float> %x, i64 0
  ret float %lane
}

; CHECK: Function wave : 0x00080000
define i1 @wave() {
  %first = call i1 @llvm.dx.wave.is.first.lane()
  ret i1 %first
}

; CHECK: Function shared_atomic : 0x10100000
define void @shared_atomic() {
  atomicrmw add ptr addrspace(3) @shared, i64 1 monotonic
  ret void
}

; CHECK: Function read_only_load : 0x00000000
define void @read_only_load() {
  %buffer = call %Input @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %load = call { <2 x float>, i1 } @llvm.dx.resource.load.typedbuffer(%Input %buffer, i32 0)
  ret void
}

; CHECK: Function writable_load : 0x00002000
define void @writable_load() {
  %buffer = call %Output @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %load = call { <2 x float>, i1 } @llvm.dx.resource.load.typedbuffer(%Output %buffer, i32 0)
  ret void
}
