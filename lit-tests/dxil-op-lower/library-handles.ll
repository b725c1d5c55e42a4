; Once a library's resources are declared, each handle is loaded from its resource's symbol.
; RUN: dxil-opt -S -passes=dxil-translate-metadata,dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

%Buffer = type target("dx.RawBuffer", i32, 1, 0)

@name = private constant [4 x i8] c"Out\00"

; CHECK: [[ELEMENT:%.*]] = getelementptr inbounds [4 x [[TYPE:%".*"]]], ptr @Out, i32 0, i32 %i
; CHECK-NEXT: [[RESOURCE:%.*]] = load [[TYPE]], ptr [[ELEMENT]]
; CHECK-NEXT: %buffer = call %dx.types.Handle @"dx.op.createHandleForLib.{{.*}}"(i32 160, [[TYPE]] [[RESOURCE]])
define void @f(i32 %i) {
  %buffer = call %Buffer @llvm.dx.resource.handlefrombinding(i32 0, i32 8, i32 4, i32 %i, ptr @name)
  ret void
}
