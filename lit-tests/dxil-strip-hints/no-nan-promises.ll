; Later passes must not learn that a value is no NaN, and a partly fast operation is precise.
; RUN: dxil-opt -S -passes=dxil-strip-hints %s | FileCheck %s --implicit-check-not=nnan --implicit-check-not=ninf --implicit-check-not=nofpclass

; CHECK: %loose = fadd reassoc nsz arcp {{.*}}afn float %x, 1.0
; CHECK-NEXT: %precise = fadd float %x, 1.0
define void @f(float nofpclass(nan) %x) {
  %loose = fadd fast float %x, 1.0
  %precise = fadd nnan nsz float %x, 1.0
  ret void
}
