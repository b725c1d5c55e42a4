; An add with carry becomes op 44. It keeps its name, and its users keep their places.
; RUN: dxil-opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --implicit-check-not='{{ }}i64' --implicit-check-not=llvm.uadd

; CHECK: %dx.types.i32c = type { i32, i1 }
; CHECK-LABEL: define i32 @add(
; CHECK-NEXT: %pair = call %dx.types.i32c @dx.op.binaryWithCarryOrBorrow.i32(i32 44, i32 %a, i32 %b) #{{[0-9]+$}}
; CHECK-NEXT: %carry = extractvalue %dx.types.i32c %pair, 1
; CHECK-NEXT: %wide = zext i1 %carry to i32
; CHECK-NEXT: %sum = extractvalue %dx.types.i32c %pair, 0
; CHECK: declare %dx.types.i32c @dx.op.binaryWithCarryOrBorrow.i32(i32, i32, i32) #[[PURE:[0-9]+]]
; CHECK: attributes #[[PURE]] = { nounwind memory(none) }
define i32 @add(i32 %a, i32 %b) {
  %pair = call { i32, i1 } @llvm.uadd.with.overflow(i32 %a, i32 %b)
  %carry = extractvalue { i32, i1 } %pair, 1
  %wide = zext i1 %carry to i32
  %sum = extractvalue { i32, i1 } %pair, 0
  %total = add i32 %sum, %wide
  ret i32 %total
}
