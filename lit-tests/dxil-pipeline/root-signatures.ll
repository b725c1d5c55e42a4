; A root signature of every kind of element reaches the RTS0 part in each version, and serves the bindings.
; DEFINE: %{compile} = dxil-opt -mtriple=dxil-pc-shadermodel6.6-compute - -o %t.dxil
; RUN: sed s/VERSION/1/ %s | %{compile} && %validate %t.dxil
; RUN: obj2yaml %t.dxil | FileCheck %s -DNUMBER=1
; RUN: sed s/VERSION/2/ %s | %{compile} && %validate %t.dxil
; RUN: obj2yaml %t.dxil | FileCheck %s --check-prefixes=CHECK,FLAGS -DNUMBER=2

; The validator does not know version 1.2, so that is written only for a sampler's flags.
; RUN: sed s/VERSION/3/ %s | %{compile} && %validate %t.dxil
; RUN: obj2yaml %t.dxil | FileCheck %s --check-prefixes=CHECK,FLAGS -DNUMBER=2
; RUN: sed -e s/VERSION/3/ -e '/float 16.0/s/i32 0}/i32 1}/' %s | %{compile}
; RUN: llvm-objcopy --dump-section=RTS0=%t.part %t.dxil %t.copy
; RUN: od -An -v -tu4 -w1024 %t.part | FileCheck %s --check-prefix=WORDS --match-full-lines
; WORDS: 3 6 24 1 256 1 {{.*}} 7 0 0 1

%Records = type target("dx.RawBuffer", i32, 0, 0)
%Texels = type target("dx.TypedBuffer", i32, 1, 0, 0)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %records = call %Records @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr null)
  %texels = call %Texels @llvm.dx.resource.handlefrombinding(i32 2, i32 6, i32 1, i32 0, ptr null)
  %load = call { i32, i1 } @llvm.dx.resource.load.rawbuffer(%Records %records, i32 0, i32 0)
  %x = extractvalue { i32, i1 } %load, 0
  call void @llvm.dx.resource.store.typedbuffer(%Texels %texels, i32 0, i32 %x)
  ret void
}

; CHECK: Name: RTS0
; CHECK: Version: [[NUMBER]]
; CHECK-NEXT: NumRootParameters: 6
; CHECK: NumStaticSamplers: 1
!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !{!1, !2, !3, !4, !5, !6, !7, !8}, i32 VERSION}

; CHECK: ParameterType: Constants32Bit
; CHECK: Num32BitValues: 4
!1 = !{!"RootConstants", i32 0, i32 0, i32 0, i32 4}

; CHECK: ParameterType: CBV
; CHECK: ParameterType: SRV
; CHECK: ShaderRegister: 3
; FLAGS-NEXT: DATA_VOLATILE: true
; CHECK: ParameterType: UAV
; CHECK-NEXT: ShaderVisibility: Pixel
!2 = !{!"RootCBV", i32 0, i32 1, i32 0, i32 0}
!3 = !{!"RootSRV", i32 0, i32 3, i32 0, i32 2}
!4 = !{!"RootUAV", i32 5, i32 0, i32 0, i32 0}

; CHECK: RangeType: CBuffer
; CHECK: RangeType: UAV
; CHECK-NEXT: NumDescriptors: 4
; CHECK-NEXT: BaseShaderRegister: 5
; CHECK-NEXT: RegisterSpace: 2
; CHECK: RangeType: SRV
; CHECK-NEXT: NumDescriptors: -1
; CHECK: RangeType: Sampler
!5 = !{!"DescriptorTable", i32 0, !{!"CBV", i32 1, i32 2, i32 0, i32 0, i32 0},
       !{!"UAV", i32 4, i32 5, i32 2, i32 -1, i32 0}, !{!"SRV", i32 -1, i32 0, i32 1, i32 9, i32 0}}
!6 = !{!"DescriptorTable", i32 0, !{!"Sampler", i32 2, i32 0, i32 0, i32 -1, i32 0}}

; CHECK: Filter: Anisotropic
; CHECK: MipLODBias: 1.5
; CHECK-NEXT: MaxAnisotropy: 8
; CHECK: ShaderRegister: 7
!7 = !{!"StaticSampler", i32 85, i32 1, i32 2, i32 3, float 1.5, i32 8, i32 4, i32 2,
       float 0.0, float 16.0, i32 7, i32 0, i32 0, i32 0}

; CHECK: AllowInputAssemblerInputLayout: true
!8 = !{!"RootFlags", i32 1}
