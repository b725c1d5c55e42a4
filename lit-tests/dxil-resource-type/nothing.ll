; The name is taken, and changes nothing.
; RUN: dxil-opt -S -dxil-resource-type %s -o %t.named
; RUN: dxil-opt -S -passes=verify %s -o %t.plain
; RUN: cmp %t.named %t.plain

define void @f() {
  call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  ret void
}
