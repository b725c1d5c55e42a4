; LLVM 23's text is read, although LLVM 22 parses neither its layout, its numbers nor its attributes.
; RUN: not opt -disable-output %s
; RUN: dxil-opt %s -o %t.dxil && %validate %t.dxil
; RUN: dxil-opt -S %s | FileCheck %s

; An error that remains has its own line.
; RUN: sed 's/= fmul/= ftimes/' %s | not dxil-opt -S 2>&1 | FileCheck %s --check-prefix=ERROR

target datalayout = "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxilv1.6-pc-shadermodel6.6-compute"

; A vector is aligned as its lanes, so this has 20 bytes.
%Record = type { float, <4 x float> }
%Records = type target("dx.RawBuffer", %Record, 1, 0)

define internal void @ignore(ptr dead_on_return(4) %unused) #0 {
  ret void
}

; CHECK: [[SCALED:%.*]] = fmul float {{%.*}}, 0x3FB99999A0000000
; CHECK: @dx.op.rawBufferStore.f32({{.*}}, i32 4, float [[SCALED]], float 0x400921FB60000000, float 0x7FF0000000000000, float 0xFFF8000000000000, i8 15,
; CHECK: !{i32 1, i32 20}
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  call void @ignore(ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %number = uitofp reassoc nnan ninf nsz arcp afn i32 %id to float
  ; ERROR: :[[@LINE+1]]:
  %scaled = fmul float %number, 1.000000e-01
  %value = insertelement <4 x float> <float poison, float f0x40490FDB, float +inf, float -qnan>, float %scaled, i32 0
  %records = call %Records @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %record = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_s_Records_1_0t.i32(%Records %records, i32 %id)
  %field = getelementptr inbounds %Record, ptr %record, i32 0, i32 1
  store <4 x float> %value, ptr %field, align 4
  ret void
}

attributes #0 = { memory(readwrite, target_mem: none) }
