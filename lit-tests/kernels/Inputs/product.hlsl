// The twin of product.cl and product.cu, with the same bindings.

#define TILE 16

cbuffer Values : register(b0) { uint side; };
RWByteAddressBuffer a : register(u0);
RWByteAddressBuffer b : register(u1);
RWByteAddressBuffer c : register(u2);
groupshared float a_tile[TILE][TILE], b_tile[TILE][TILE];

[numthreads(TILE, TILE, 1)]
void main(uint3 local : SV_GroupThreadID, uint3 id : SV_DispatchThreadID) {
  uint x = local.x, y = local.y, column = id.x, row = id.y;
  float sum = 0;
  for (uint start = 0; start < side; start += TILE) {
    a_tile[y][x] = a.Load<float>(4 * (row * side + start + x));
    b_tile[y][x] = b.Load<float>(4 * ((start + y) * side + column));
    GroupMemoryBarrierWithGroupSync();
    [unroll] for (uint k = 0; k < TILE; k++)
      sum += a_tile[y][k] * b_tile[k][x];
    GroupMemoryBarrierWithGroupSync();
  }
  c.Store<float>(4 * (row * side + column), sum);
}
