; A library of entry points and exports validates at each shader model and validator version.
; The validator builds its own RDAT part and compares it with ours, byte for byte.
; DEFINE: %{model} =
; DEFINE: %{check} = dxil-opt -mtriple=dxil-pc-shadermodel%{model}-library - -o %t.dxil -Fc %t.ll \
; DEFINE:   && %validate %t.dxil && FileCheck %s < %t.ll

; REDEFINE: %{model} = 6.3
; RUN: sed s/MINOR/3/ %s | %{check}
; RUN: sed s/MINOR/4/ %s | %{check}
; RUN: sed s/MINOR/5/ %s | %{check}
; RUN: sed s/MINOR/6/ %s | %{check}
; RUN: sed s/MINOR/7/ %s | %{check}
; RUN: sed s/MINOR/8/ %s | %{check}
; REDEFINE: %{model} = 6.4
; RUN: sed s/MINOR/4/ %s | %{check}
; REDEFINE: %{model} = 6.5
; RUN: sed s/MINOR/5/ %s | %{check}
; REDEFINE: %{model} = 6.6
; RUN: sed s/MINOR/6/ %s | %{check}
; RUN: sed s/MINOR/7/ %s | %{check}
; RUN: sed s/MINOR/8/ %s | %{check}
; REDEFINE: %{model} = 6.7
; RUN: sed s/MINOR/7/ %s | %{check}
; REDEFINE: %{model} = 6.8
; RUN: sed s/MINOR/8/ %s | %{check}

%Texels = type target("dx.TypedBuffer", <2 x float>, 0, 0, 0)
%Bytes = type target("dx.RawBuffer", i8, 1, 0)
%Records = type target("dx.RawBuffer", i32, 1, 0)
%Constants = type target("dx.CBuffer", <{ i32 }>)

@texels.name = private constant [7 x i8] c"Texels\00"
@bytes.name = private constant [6 x i8] c"Bytes\00"
@records.name = private constant [8 x i8] c"Records\00"
@constants.name = private constant [10 x i8] c"Constants\00"
@shared = internal addrspace(3) global [64 x i32] undef

declare i32 @imported(i32)
declare void @llvm.dx.device.memory.barrier()

; CHECK: ; Texels texture f32 buf T0 t2,space1 unbounded
; CHECK-NEXT: ; Bytes UAV byte r/w U0 u0 4
; CHECK-NEXT: ; Records UAV struct r/w+cnt U1 u4 1
; CHECK-NEXT: ; Constants cbuffer NA NA CB0 cb0 1

; CHECK-LABEL: define void @first()
; CHECK: @dx.op.barrier(i32 80, i32 9)
; CHECK: dx.op.createHandleForLib.{{.*}}(i32 160,
define void @first() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
  %id = call i32 @llvm.dx.flattened.thread.id.in.group()
  %cell = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  store i32 %id, ptr addrspace(3) %cell
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  %x = load i32, ptr addrspace(3) @shared
  %bytes = call %Bytes @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 4, i32 %x, ptr @bytes.name)
  call void @llvm.dx.resource.store.rawbuffer(%Bytes %bytes, i32 0, i32 poison, i32 %id)
  ret void
}

; CHECK-LABEL: define void @second()
; CHECK: call i32 @imported(
define void @second() "hlsl.shader"="compute" "hlsl.numthreads"="2,3,4" {
  %records = call %Records @llvm.dx.resource.handlefrombinding(i32 0, i32 4, i32 1, i32 0, ptr @records.name)
  %bytes = call %Bytes @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 4, i32 3, ptr @bytes.name)
  %slot = call i32 @llvm.dx.resource.updatecounter(%Records %records, i8 1)
  %x = call i32 @imported(i32 %slot)
  %sum = call i32 @llvm.dx.wave.reduce.usum(i32 %x)
  call void @llvm.dx.resource.store.rawbuffer(%Bytes %bytes, i32 0, i32 poison, i32 %sum)
  ret void
}

; CHECK-LABEL: define <2 x float> @fetch(
; CHECK: getelementptr {{.*}} @Texels, i32 0, i32 %i, !dx.nonuniform
define <2 x float> @fetch(i32 %i) {
  %constants = call %Constants @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @constants.name)
  %member = call ptr addrspace(2) @llvm.dx.resource.getpointer(%Constants %constants, i32 0)
  %index = load i32, ptr addrspace(2) %member
  %varying = call i32 @llvm.dx.resource.nonuniformindex(i32 %i)
  %texels = call %Texels @llvm.dx.resource.handlefrombinding(i32 1, i32 2, i32 -1, i32 %varying, ptr @texels.name)
  %texel = call ptr @llvm.dx.resource.getpointer(%Texels %texels, i32 %index)
  %x = load <2 x float>, ptr %texel
  ret <2 x float> %x
}

; An export's barriers and groupshared memory decide which stages may call it.
; CHECK-LABEL: define void @fence()
define void @fence() {
  call void @llvm.dx.device.memory.barrier()
  ret void
}

; CHECK-LABEL: define void @synchronize()
define void @synchronize() {
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  ret void
}

; CHECK-LABEL: define i32 @peek()
define i32 @peek() {
  %x = load i32, ptr addrspace(3) @shared
  ret i32 %x
}

!dx.valver = !{!0}
!0 = !{i32 1, i32 MINOR}
