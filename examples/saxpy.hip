// clang-22 -x hip --offload-device-only --offload-arch=gfx1030 -nogpuinc -nogpulib \
//   -O2 -S -emit-llvm examples/saxpy.hip -o saxpy.ll
// dxil-opt saxpy.ll --kernel saxpy -T cs_6_6 --threads 64 -o saxpy.dxil
//
// With ROCm's headers, leave out -nogpuinc and write `__global__` and `threadIdx.x` as usual.

__attribute__((global)) void saxpy(int n, float a, const float *x, float *y) {
  int start = __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x();
  int i = start + __builtin_amdgcn_workitem_id_x();
  if (i < n)
    y[i] = a * x[i] + y[i];
}
