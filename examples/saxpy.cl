// dxil-opt examples/saxpy.cl -T cs_6_6 --threads 64 -o saxpy.dxil

kernel void saxpy(int n, float a, global const float *x, global float *y) {
  size_t i = get_global_id(0);
  if (i < n)
    y[i] = a * x[i] + y[i];
}
