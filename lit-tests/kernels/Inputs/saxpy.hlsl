// The twin of saxpy.cl and saxpy.cu, with the same bindings.

cbuffer Values : register(b0) { int n; float a; };
RWByteAddressBuffer x : register(u0);
RWByteAddressBuffer y : register(u1);

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  int i = id.x;
  if (i < n)
    y.Store<float>(4 * i, a * x.Load<float>(4 * i) + y.Load<float>(4 * i));
}
