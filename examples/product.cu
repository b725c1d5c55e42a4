// The product of two square matrices whose side is a multiple of 16, a tile at a time:
//
//   dxil-opt examples/product.cu -T cs_6_6 --threads 16,16 -o product.dxil

constexpr unsigned TILE = 16;

__global__ void product(unsigned side, const float *a, const float *b, float *c) {
  __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
  unsigned x = threadIdx.x, y = threadIdx.y;
  unsigned column = blockIdx.x * blockDim.x + x, row = blockIdx.y * blockDim.y + y;
  float sum = 0;
  for (unsigned start = 0; start < side; start += TILE) {
    a_tile[y][x] = a[row * side + start + x];
    b_tile[y][x] = b[(start + y) * side + column];
    __syncthreads();
#pragma unroll
    for (unsigned k = 0; k < TILE; k++)
      sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * side + column] = sum;
}
