// The product of two square matrices whose side is a multiple of 16, a tile at a time:
//
//   dxil-opt examples/product.cl -T cs_6_6 -o product.dxil

#define TILE 16

__attribute__((reqd_work_group_size(TILE, TILE, 1)))
kernel void product(uint side, global const float *a, global const float *b, global float *c) {
  local float a_tile[TILE][TILE], b_tile[TILE][TILE];
  uint x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (uint start = 0; start < side; start += TILE) {
    a_tile[y][x] = a[row * side + start + x];
    b_tile[y][x] = b[(start + y) * side + column];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint k = 0; k < TILE; k++)
      sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * side + column] = sum;
}
