; Each pass that is run alone leaves IR that stock LLVM accepts, with convergence tokens and with
; handles in phis and calls.
; RUN: dxil-opt --print-passes | cut -d ' ' -f 1 > %t.passes
; RUN: sh %S/Inputs/each-pass-alone.sh %s %t.passes
; RUN: dxil-opt %s --verify-each -disable-output -dxil-inline -dxil-lane-permutes -dxil-lower-memory \
; RUN:   -dxil-split-values -dxil-expand-operations -dxil-legalize-integers -dxil-op-lower

target triple = "dxil-pc-shadermodel6.6-compute"

%Words = type target("dx.RawBuffer", i32, 1, 0)
@seed = internal global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]
@llvm.used = appending global [1 x ptr] [ptr @spare]
@other = internal alias void (), ptr @spare

define internal void @spare() {
  ret void
}

define internal void @start() convergent {
  %token = call token @llvm.experimental.convergence.entry()
  %lane = call i32 @llvm.dx.wave.getlaneindex() [ "convergencectrl"(token %token) ]
  store i32 %lane, ptr @seed
  ret void
}

define internal %Words @either(i1 %first, %Words %a, %Words %b) {
entry:
  br i1 %first, label %join, label %second
second:
  br label %join
join:
  %chosen = phi %Words [ %a, %entry ], [ %b, %second ]
  ret %Words %chosen
}

define void @main() convergent "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %token = call token @llvm.experimental.convergence.entry()
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %slope = call float @llvm.dx.ddx.fine(float 1.0)
  br label %round
round:
  %x = phi <2 x i8> [ zeroinitializer, %entry ], [ %sum, %round ]
  %each = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %token) ]
  %read = call <2 x i8> @llvm.dx.wave.readlane(<2 x i8> %x, i32 %id) [ "convergencectrl"(token %each) ]
  %sum = call <2 x i8> @llvm.dx.wave.reduce.usum(<2 x i8> %read) [ "convergencectrl"(token %each) ]
  fence acquire
  %low = extractelement <2 x i8> %sum, i32 0
  %more = icmp ult i8 %low, 100
  br i1 %more, label %round, label %done
done:
  %last = call i1 @llvm.dx.wave.any(i1 %more) [ "convergencectrl"(token %each) ]
  %a = call %Words @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %b = call %Words @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %out = call %Words @either(i1 %last, %Words %a, %Words %b)
  call void @llvm.dx.resource.store.rawbuffer(%Words %out, i32 %id, i32 0, i32 %id)
  ret void
}
