; Alone, as in LLVM, the pass refuses a pointer that may lead into either of two resources.
; RUN: not dxil-opt -S -passes=dxil-resource-access -mtriple=dxil-pc-shadermodel6.6-compute %s 2>&1 | FileCheck %s

%Buffer = type target("dx.RawBuffer", i32, 1, 0)

; CHECK: note: At resource access:
; CHECK: note: Uses resource handle: %first = call
; CHECK: note: Uses resource handle: %second = call
; CHECK: LLVM ERROR: Resource access is not guaranteed to map to a unique global resource
define void @f(i1 %c) {
  %first = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %second = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %a = call ptr @llvm.dx.resource.getpointer(%Buffer %first, i32 0)
  %b = call ptr @llvm.dx.resource.getpointer(%Buffer %second, i32 0)
  %either = select i1 %c, ptr %a, ptr %b
  store i32 7, ptr %either
  ret void
}
