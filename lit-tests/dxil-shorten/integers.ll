; Offsets and tests of bits get shorter, but only where no value changes.
; RUN: dxil-opt -S -passes=dxil-shorten -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s

; CHECK-LABEL: define i32 @offset_of_a_thread(
; CHECK-SAME: ) {
; CHECK-NEXT:   [[ID:%.*]] = call i32 @llvm.dx.flattened.thread.id.in.group()
; CHECK-NEXT:   [[V1:%.*]] = shl i32 [[ID]], 2{{$}}
; CHECK-NEXT:   [[V2:%.*]] = add i32 [[V1]], 2{{$}}
; CHECK-NEXT:   ret i32 [[V2]]{{$}}
; CHECK-NEXT: }
define i32 @offset_of_a_thread() {
  %id = call i32 @llvm.dx.flattened.thread.id.in.group()
  %bytes = shl i32 %id, 4
  %offset = add i32 %bytes, 8
  %word = ashr i32 %offset, 2
  ret i32 %word
}

; CHECK-LABEL: define i32 @offset_that_may_overflow(
; CHECK-SAME: i32 [[X:%.*]]) {
; CHECK-NEXT:   [[BYTES:%.*]] = shl i32 [[X]], 4{{$}}
; CHECK-NEXT:   [[WORD:%.*]] = ashr i32 [[BYTES]], 2{{$}}
; CHECK-NEXT:   ret i32 [[WORD]]{{$}}
; CHECK-NEXT: }
define i32 @offset_that_may_overflow(i32 %x) {
  %bytes = shl i32 %x, 4
  %word = ashr i32 %bytes, 2
  ret i32 %word
}

; CHECK-LABEL: define i32 @any_lowest_bit(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:   [[V1:%.*]] = or i32 [[X]], [[Y]]{{$}}
; CHECK-NEXT:   [[V2:%.*]] = and i32 [[V1]], 1{{$}}
; CHECK-NEXT:   ret i32 [[V2]]{{$}}
; CHECK-NEXT: }
define i32 @any_lowest_bit(i32 %x, i32 %y) {
  %a = and i32 %x, 1
  %b = and i32 %y, 1
  %c = icmp ne i32 %a, 0
  %d = icmp ne i32 %b, 0
  %either = or i1 %c, %d
  %number = zext i1 %either to i32
  ret i32 %number
}

; CHECK-LABEL: define i1 @both_have_one_of_two_bits(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:   [[A:%.*]] = and i32 [[X]], 3{{$}}
; CHECK-NEXT:   [[B:%.*]] = and i32 [[Y]], 3{{$}}
; CHECK-NEXT:   [[C:%.*]] = icmp ne i32 [[A]], 0{{$}}
; CHECK-NEXT:   [[D:%.*]] = icmp ne i32 [[B]], 0{{$}}
; CHECK-NEXT:   [[BOTH:%.*]] = and i1 [[C]], [[D]]{{$}}
; CHECK-NEXT:   ret i1 [[BOTH]]{{$}}
; CHECK-NEXT: }
define i1 @both_have_one_of_two_bits(i32 %x, i32 %y) {
  %a = and i32 %x, 3
  %b = and i32 %y, 3
  %c = icmp ne i32 %a, 0
  %d = icmp ne i32 %b, 0
  %both = and i1 %c, %d
  ret i1 %both
}
