; Pairs that meet in a select or a phi are merged field by field, which the back end can select.
; RUN: dxil-opt -S -passes=spirv-lower-carries %s | FileCheck %s --implicit-check-not=insertvalue
; RUN: dxil-opt -S %s | llc -filetype=obj -o %t.spv && spirv-val %t.spv
target triple = "spirv-unknown-vulkan1.3-library"

; CHECK: [[EITHER:%.*]] = select i1 %c, i32 %{{.*}}, i32 %
; CHECK: [[SUM:%.*]] = phi i32 [ %{{.*}}, %entry ], [ [[EITHER]], %other ]
; CHECK-NEXT: ret i32 [[SUM]]
define i32 @f(i1 %c, i1 %d, i32 %x) {
entry:
  %one = call { i32, i1 } @llvm.uadd.with.overflow(i32 %x, i32 1)
  br i1 %d, label %other, label %done
other:
  %two = call { i32, i1 } @llvm.usub.with.overflow(i32 %x, i32 2)
  %either = select i1 %c, { i32, i1 } %one, { i32, i1 } %two
  br label %done
done:
  %pair = phi { i32, i1 } [ %one, %entry ], [ %either, %other ]
  %sum = extractvalue { i32, i1 } %pair, 0
  ret i32 %sum
}
