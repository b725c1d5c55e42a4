; A type that no GPU has, or one past a limit, is refused with its place.
; RUN: not dxil-opt -S -passes=dxil-check-types %s 2>&1 | FileCheck %s

; CHECK: error: DXIL has nothing to compute `x86_fp80` with
; CHECK: in function `extended`
define void @extended(x86_fp80 %x) {
  ret void
}

; CHECK: error: DXIL has nothing to compute `<vscale x 4 x i32>` with
define void @scalable(<vscale x 4 x i32> %x) {
  ret void
}

; CHECK: error: too many bits in an integer, {{.*}}: the limit is 4096
; CHECK: %wide = zext
define void @wide(i32 %x) {
  %wide = zext i32 %x to i4097
  ret void
}

; CHECK: error: too many scalars in one vector or aggregate value
define void @long(ptr %p) {
  %all = load [1000000 x i32], ptr %p
  ret void
}
