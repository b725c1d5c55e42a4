; Doubles in a typed buffer need neither 64-bit integers nor, with the status unused, tiled resources.
; RUN: dxil-opt -mtriple=dxil-pc-shadermodel6.0-compute -Fc %t.ll %s -o %t.dxil && %validate %t.dxil
; RUN: FileCheck %s --implicit-check-not=checkAccessFullyMapped --implicit-check-not=insertvalue < %t.ll
; RUN: dxil-opt --dump %t.dxil | FileCheck %s --check-prefix=FLAGS

%Buffer = type target("dx.TypedBuffer", double, 1, 0, 0)

; FLAGS: Feature flags: 0x1{{$}}
; CHECK: @dx.op.makeDouble.f64(i32 101,
; CHECK: @dx.op.splitDouble.f64(i32 102,
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %odd = trunc i32 %id to i1
  %a = call { double, i1 } @llvm.dx.resource.load.typedbuffer(%Buffer %buffer, i32 0)
  %b = call { double, i1 } @llvm.dx.resource.load.typedbuffer(%Buffer %buffer, i32 1)
  %pair = select i1 %odd, { double, i1 } %a, { double, i1 } %b
  %x = extractvalue { double, i1 } %pair, 0
  %unused = extractvalue { double, i1 } %pair, 1
  %twice = fadd double %x, %x
  call void @llvm.dx.resource.store.typedbuffer(%Buffer %buffer, i32 %id, double %twice)
  ret void
}
