; An op is checked against its overloads, its stages and the shader model, and every error is reported.
; RUN: split-file %s %t
; RUN: not dxil-opt -S -passes=dxil-op-lower %t/overloads.ll 2>&1 | FileCheck %t/overloads.ll
; RUN: not dxil-opt -S -passes=dxil-op-lower %t/vector.ll 2>&1 | FileCheck %t/vector.ll
; RUN: not dxil-opt -S -passes=dxil-op-lower %t/stage.ll 2>&1 | FileCheck %t/stage.ll
; RUN: not dxil-opt -S -passes=dxil-op-lower %t/overload-too-new.ll 2>&1 | FileCheck %t/overload-too-new.ll
; RUN: not dxil-opt -S -passes=dxil-op-lower %t/stage-too-new.ll 2>&1 | FileCheck %t/stage-too-new.ll
; RUN: not dxil-opt -S -passes=dxil-op-lower %t/no-op.ll 2>&1 | FileCheck %t/no-op.ll
; RUN: not dxil-opt -S -passes=dxil-op-lower %t/whole-struct.ll 2>&1 | FileCheck %t/whole-struct.ll

;--- overloads.ll
target triple = "dxil-pc-shadermodel6.3-library"
; CHECK: error: in function f void (i16, i64, double): Cannot create UAddc operation: Invalid overload type
; CHECK: error: in function f void (i16, i64, double): Cannot create UAddc operation: Invalid overload type
; CHECK: error: in function f void (i16, i64, double): Cannot create Sin operation: Invalid overload type
; CHECK: help: `Sin` has forms for half, float, not `double`
define void @f(i16 %narrow, i64 %wide, double %d) {
  %a = call { i16, i1 } @llvm.uadd.with.overflow(i16 %narrow, i16 1)
  %b = call { i64, i1 } @llvm.uadd.with.overflow(i64 %wide, i64 1)
  %c = call double @llvm.sin(double %d)
  ret void
}

;--- vector.ll
target triple = "dxil-pc-shadermodel6.3-library"
; CHECK: Cannot create SplitDouble operation: Invalid overload type
define void @f(<2 x double> %d) {
  %pair = call { <2 x i32>, <2 x i32> } @llvm.dx.splitdouble(<2 x double> %d)
  ret void
}

;--- stage.ll
target triple = "dxil-pc-shadermodel6.6-pixel"
; CHECK: in function f i32 (): Cannot create ThreadId operation: Invalid stage
define i32 @f() {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  ret i32 %id
}

;--- overload-too-new.ll
target triple = "dxil-pc-shadermodel6.3-compute"
; CHECK: Cannot create Dot4AddU8Packed operation: No valid overloads for DXIL version 1.3
; CHECK: needs shader model 6.4
define i32 @f(i32 %x) {
  %sum = call i32 @llvm.dx.dot4add.u8packed(i32 0, i32 %x, i32 %x)
  ret i32 %sum
}

;--- stage-too-new.ll
target triple = "dxil-pc-shadermodel6.5-compute"
; CHECK: Cannot create DerivCoarseX operation: No valid stage for DXIL version 1.5
define float @f(float %x) {
  %slope = call float @llvm.dx.ddx.coarse(float %x)
  ret float %slope
}

;--- no-op.ll
target triple = "dxil-pc-shadermodel6.3-library"
; CHECK: error: Unsupported intrinsic llvm.bswap.i32 for DXIL lowering
define i32 @f(i32 %x) {
  %swapped = call i32 @llvm.bswap(i32 %x)
  ret i32 %swapped
}

;--- whole-struct.ll
target triple = "dxil-pc-shadermodel6.3-library"
; CHECK: in function f { i32, i32 } (double): DXIL ops that return structs may only be used by insert- and extractvalue
define { i32, i32 } @f(double %d) {
  %pair = call { i32, i32 } @llvm.dx.splitdouble(double %d)
  ret { i32, i32 } %pair
}
