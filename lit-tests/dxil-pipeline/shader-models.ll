; One shader validates at every shader model, with the handles and buffer ops of that model.
; DEFINE: %{model} =
; DEFINE: %{ops} =
; DEFINE: %{check} = dxil-opt -mtriple=dxil-pc-shadermodel%{model}-compute %s -o %t.dxil -Fc %t.ll \
; DEFINE:   && %validate %t.dxil && FileCheck %s --check-prefixes=%{ops} < %t.ll

; REDEFINE: %{ops} = RECORD,TYPED
; REDEFINE: %{model} = 6.0
; RUN: %{check}
; REDEFINE: %{model} = 6.1
; RUN: %{check}
; REDEFINE: %{ops} = RECORD,WORDS
; REDEFINE: %{model} = 6.2
; RUN: %{check}
; REDEFINE: %{ops} = RECORD,NATIVE
; REDEFINE: %{model} = 6.3
; RUN: %{check}
; REDEFINE: %{model} = 6.4
; RUN: %{check}
; REDEFINE: %{model} = 6.5
; RUN: %{check}
; REDEFINE: %{ops} = BINDING,NATIVE
; REDEFINE: %{model} = 6.6
; RUN: %{check}
; REDEFINE: %{model} = 6.7
; RUN: %{check}
; REDEFINE: %{model} = 6.8
; RUN: %{check}
; REDEFINE: %{model} = 6.9
; RUN: %{check}

%Buffer = type target("dx.RawBuffer", <3 x double>, 1, 0)

; RECORD: @dx.op.createHandle(i32 57,
; BINDING: @dx.op.createHandleFromBinding(i32 217,
; TYPED: @dx.op.bufferLoad.i32(i32 68,
; WORDS: @dx.op.rawBufferLoad.i32(i32 139,
; NATIVE: @dx.op.rawBufferLoad.f64(i32 139,
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %element = call ptr @llvm.dx.resource.getpointer(%Buffer %buffer, i32 %id)
  %x = load <3 x double>, ptr %element
  %square = fmul <3 x double> %x, %x
  store <3 x double> %square, ptr %element
  ret void
}
