// dxil-opt examples/saxpy.cu -T cs_6_6 --threads 64 -o saxpy.dxil

__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = a * x[i] + y[i];
}
