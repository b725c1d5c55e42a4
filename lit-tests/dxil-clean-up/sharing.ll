; Equal handles and equal loads of a read-only buffer become one, even across a store. Dead code goes.
; RUN: dxil-opt -S -passes=dxil-clean-up -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not='= call' --implicit-check-not=%dead

%Input = type target("dx.RawBuffer", i32, 0, 0)

; CHECK: %first = call {{.*}}handlefrombinding
; CHECK: %a = call { i32, i1 } @llvm.dx.resource.load.rawbuffer
; CHECK: %sum = add i32 %x, %x
define i32 @f(ptr %out) {
  %first = call %Input @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %a = call { i32, i1 } @llvm.dx.resource.load.rawbuffer(%Input %first, i32 0, i32 0)
  %x = extractvalue { i32, i1 } %a, 0
  store i32 %x, ptr %out
  %second = call %Input @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %b = call { i32, i1 } @llvm.dx.resource.load.rawbuffer(%Input %second, i32 0, i32 0)
  %y = extractvalue { i32, i1 } %b, 0
  %dead = mul i32 %x, %y
  %sum = add i32 %x, %y
  ret i32 %sum
}
