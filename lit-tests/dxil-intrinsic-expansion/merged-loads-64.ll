; A 64-bit load that passes through a phi or select leaves no pair behind, and no unused status.
; RUN: dxil-opt -S -passes=dxil-intrinsic-expansion -mtriple=dxil-pc-shadermodel6.6-compute %s | FileCheck %s --implicit-check-not=insertvalue --implicit-check-not='{ double, i1 }' --implicit-check-not='i1 } %{{.*}}, 1'

%Doubles = type target("dx.TypedBuffer", double, 0, 0, 0)

; CHECK-LABEL: define double @through_phi(
; CHECK: [[FIRST:%.*]] = call double @llvm.dx.asdouble
; CHECK: loop:
; CHECK-NEXT: [[DATA:%.*]] = phi double [ [[FIRST]], %entry ], [ [[NEXT:%.*]], %loop ]
; CHECK: [[NEXT]] = call double @llvm.dx.asdouble
; CHECK: ret double [[DATA]]
define double @through_phi(i1 %again) {
entry:
  %buffer = call %Doubles @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %first = call { double, i1 } @llvm.dx.resource.load.typedbuffer(%Doubles %buffer, i32 0)
  br label %loop
loop:
  %pair = phi { double, i1 } [ %first, %entry ], [ %next, %loop ]
  %next = call { double, i1 } @llvm.dx.resource.load.typedbuffer(%Doubles %buffer, i32 1)
  br i1 %again, label %loop, label %done
done:
  %data = extractvalue { double, i1 } %pair, 0
  ret double %data
}

; CHECK-LABEL: define double @through_select(
; CHECK: [[A:%.*]] = call double @llvm.dx.asdouble
; CHECK: [[B:%.*]] = call double @llvm.dx.asdouble
; CHECK-NEXT: [[DATA:%.*]] = select i1 %which, double [[A]], double [[B]]
; CHECK-NEXT: ret double [[DATA]]
define double @through_select(i1 %which) {
  %buffer = call %Doubles @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %a = call { double, i1 } @llvm.dx.resource.load.typedbuffer(%Doubles %buffer, i32 0)
  %b = call { double, i1 } @llvm.dx.resource.load.typedbuffer(%Doubles %buffer, i32 1)
  %pair = select i1 %which, { double, i1 } %a, { double, i1 } %b
  %data = extractvalue { double, i1 } %pair, 0
  ret double %data
}

; CHECK-LABEL: define i1 @status(
; CHECK: [[MAPPED:%.*]] = extractvalue { <2 x i32>, i1 } %load, 1
; CHECK-NEXT: [[EITHER:%.*]] = select i1 %which, i1 [[MAPPED]], i1 false
; CHECK-NEXT: ret i1 [[EITHER]]
define i1 @status(i1 %which) {
  %buffer = call %Doubles @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %load = call { double, i1 } @llvm.dx.resource.load.typedbuffer(%Doubles %buffer, i32 0)
  %pair = select i1 %which, { double, i1 } %load, { double, i1 } zeroinitializer
  %mapped = extractvalue { double, i1 } %pair, 1
  ret i1 %mapped
}
