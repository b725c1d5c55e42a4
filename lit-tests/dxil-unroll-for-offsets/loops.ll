; A loop that computes a sample's offset is unrolled: always if it is marked, and else only where
; the shader model needs a constant. A gather takes any offset.
; DEFINE: %{model} = 6
; DEFINE: %{unroll} = dxil-opt -S -passes=dxil-unroll-for-offsets -mtriple=dxil-pc-shadermodel6.%{model}-library
; RUN: %{unroll} %s | FileCheck %s --check-prefix=UNROLLED
; RUN: sed 's/, !llvm.loop !0//' %s | %{unroll} | FileCheck %s --check-prefix=UNROLLED
; RUN: sed 's/samplelevel(/gather(/; s/float 0.0,/i32 0,/' %s | %{unroll} | FileCheck %s --check-prefix=KEPT
; REDEFINE: %{model} = 7
; RUN: %{unroll} %s | FileCheck %s --check-prefix=UNROLLED
; RUN: sed 's/, !llvm.loop !0//' %s | %{unroll} | FileCheck %s --check-prefix=KEPT

; UNROLLED-NOT: phi
; UNROLLED: samplelevel{{.*}}, <2 x i32> <i32 -1, i32 5>)
; UNROLLED: samplelevel{{.*}}, <2 x i32> <i32 0, i32 5>)
; UNROLLED: samplelevel{{.*}}, <2 x i32> <i32 1, i32 5>)
; UNROLLED-NOT: = call

; KEPT: %i = phi
; KEPT: %texel = call {{.*}}, <2 x i32> %offset)

%Image = type target("dx.Texture", <4 x float>, 0, 0, 0, 2)
%Sampler = type target("dx.Sampler", 0)

define <4 x float> @f(<2 x float> %uv) {
entry:
  %image = call %Image @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %sampler = call %Sampler @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  br label %loop
loop:
  %i = phi i32 [ -1, %entry ], [ %next, %loop ]
  %sum = phi <4 x float> [ zeroinitializer, %entry ], [ %more, %loop ]
  %offset = insertelement <2 x i32> <i32 poison, i32 5>, i32 %i, i32 0
  %texel = call <4 x float> @llvm.dx.resource.samplelevel(%Image %image, %Sampler %sampler, <2 x float> %uv, float 0.0, <2 x i32> %offset)
  %more = fadd <4 x float> %sum, %texel
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, 2
  br i1 %again, label %loop, label %done, !llvm.loop !0
done:
  ret <4 x float> %more
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.enable"}}
