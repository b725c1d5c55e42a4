#include "factor.hlsli"

RWStructuredBuffer<float> values : register(u0);

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    values[id] *= FACTOR;
}
