; A permute must give the type that it takes, and that type must have bits.
; RUN: not dxil-opt -S -passes=amdgpu-lower-permutes %s 2>&1 | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

declare float @narrowing__ds_bpermute(i32, double)
declare target("opaque") @opaque__ds_bpermute(i32, target("opaque"))

; CHECK: error: a lane permute must have the type `T (iN, T)`
; CHECK: error: a value of type `target("opaque")` has no bits to move between threads
define void @f(double %x, target("opaque") %y) {
  %a = call float @narrowing__ds_bpermute(i32 0, double %x)
  %b = call target("opaque") @opaque__ds_bpermute(i32 0, target("opaque") %y)
  ret void
}
