; Through the back end, each word of a value costs one `ds_bpermute_b32`, and small fields share one.
; RUN: dxil-opt -S %s | llc -mcpu=gfx900 | FileCheck %s --implicit-check-not=ds_bpermute
; RUN: llc -mcpu=gfx900 %s -o - | FileCheck %s --check-prefix=STOCK --implicit-check-not=ds_bpermute_b32
target triple = "amdgcn-amd-amdhsa"

; Without the pass, each is a call to a function that nothing defines.
; STOCK: s_swappc_b64

; CHECK-LABEL: {{^}}bool:
; CHECK: ds_bpermute_b32
declare i1 @__ds_bpermute_bool(i32, i1)
define i1 @bool(i32 %address, i1 %x) {
  %result = call i1 @__ds_bpermute_bool(i32 %address, i1 %x)
  ret i1 %result
}

; CHECK-LABEL: {{^}}bfloat:
; CHECK: ds_bpermute_b32
declare bfloat @__ds_bpermute_bfloat(i32, bfloat)
define bfloat @bfloat(i32 %address, bfloat %x) {
  %result = call bfloat @__ds_bpermute_bfloat(i32 %address, bfloat %x)
  ret bfloat %result
}

; CHECK-LABEL: {{^}}odd_integer:
; CHECK-COUNT-3: ds_bpermute_b32
declare i65 @__ds_bpermute_odd_integer(i32, i65)
define i65 @odd_integer(i32 %address, i65 %x) {
  %result = call i65 @__ds_bpermute_odd_integer(i32 %address, i65 %x)
  ret i65 %result
}

; CHECK-LABEL: {{^}}three_halves:
; CHECK-COUNT-2: ds_bpermute_b32
declare <3 x half> @__ds_bpermute_three_halves(i32, <3 x half>)
define <3 x half> @three_halves(i32 %address, <3 x half> %x) {
  %result = call <3 x half> @__ds_bpermute_three_halves(i32 %address, <3 x half> %x)
  ret <3 x half> %result
}

; CHECK-LABEL: {{^}}bytes:
; CHECK: ds_bpermute_b32
declare [4 x i8] @__ds_bpermute_bytes(i32, [4 x i8])
define [4 x i8] @bytes(i32 %address, [4 x i8] %x) {
  %result = call [4 x i8] @__ds_bpermute_bytes(i32 %address, [4 x i8] %x)
  ret [4 x i8] %result
}

; CHECK-LABEL: {{^}}three_doubles:
; CHECK-COUNT-6: ds_bpermute_b32
declare <3 x double> @__ds_bpermute_three_doubles(i32, <3 x double>)
define <3 x double> @three_doubles(i32 %address, <3 x double> %x) {
  %result = call <3 x double> @__ds_bpermute_three_doubles(i32 %address, <3 x double> %x)
  ret <3 x double> %result
}

; CHECK-LABEL: {{^}}small_fields:
; CHECK-COUNT-3: ds_bpermute_b32
declare { i8, half, i8, double } @__ds_bpermute_small_fields(i32, { i8, half, i8, double })
define { i8, half, i8, double } @small_fields(i32 %address, { i8, half, i8, double } %x) {
  %result = call { i8, half, i8, double } @__ds_bpermute_small_fields(i32 %address, { i8, half, i8, double } %x)
  ret { i8, half, i8, double } %result
}

; CHECK-LABEL: {{^}}flat_pointer:
; CHECK-COUNT-2: ds_bpermute_b32
declare ptr @__ds_bpermute_flat_pointer(i32, ptr)
define ptr @flat_pointer(i32 %address, ptr %x) {
  %result = call ptr @__ds_bpermute_flat_pointer(i32 %address, ptr %x)
  ret ptr %result
}

; CHECK-LABEL: {{^}}local_pointer:
; CHECK: ds_bpermute_b32
declare ptr addrspace(3) @__ds_bpermute_local_pointer(i32, ptr addrspace(3))
define ptr addrspace(3) @local_pointer(i32 %address, ptr addrspace(3) %x) {
  %result = call ptr addrspace(3) @__ds_bpermute_local_pointer(i32 %address, ptr addrspace(3) %x)
  ret ptr addrspace(3) %result
}

; CHECK-LABEL: {{^}}fat_pointer:
; CHECK-COUNT-5: ds_bpermute_b32
declare ptr addrspace(7) @__ds_bpermute_fat_pointer(i32, ptr addrspace(7))
define ptr addrspace(7) @fat_pointer(i32 %address, ptr addrspace(7) %x) {
  %result = call ptr addrspace(7) @__ds_bpermute_fat_pointer(i32 %address, ptr addrspace(7) %x)
  ret ptr addrspace(7) %result
}
