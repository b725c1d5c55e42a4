// Functions that involve other threads: waves, quads and barriers.

//: WaveGetLaneCount WaveGetLaneIndex WaveIsFirstLane NonUniformResourceIndex
P_WAVE(get_lane_count) uint WaveGetLaneCount();
P_WAVE(get_lane_index) uint WaveGetLaneIndex();
P_WAVE(is_first_lane) bool WaveIsFirstLane();
P_IS(hlsl_resource_nonuniformindex) uint NonUniformResourceIndex(uint);

//: WaveActiveAllTrue WaveActiveAnyTrue WaveActiveBallot WaveActiveCountBits WavePrefixCountBits
P_WAVE(active_all_true) bool WaveActiveAllTrue(bool);
P_WAVE(active_any_true) bool WaveActiveAnyTrue(bool);
P_WAVE(active_ballot) uint4 WaveActiveBallot(bool);
P_WAVE(active_count_bits) uint WaveActiveCountBits(bool);
uint WavePrefixCountBits(bool) P_CALLS("wave.prefix.bit.count");

//: WaveActiveSum WaveActiveMin WaveActiveMax
#define P_WAVE_FOLD(T, N, F, B) P_WAVE(B) T##N F(T##N);
P_NUMBERS(P_WAVE_FOLD, WaveActiveSum, active_sum)
P_NUMBERS(P_WAVE_FOLD, WaveActiveMin, active_min)
P_NUMBERS(P_WAVE_FOLD, WaveActiveMax, active_max)
P_OTHERS1(WaveActiveSum, number) P_OTHERS1(WaveActiveMin, number) P_OTHERS1(WaveActiveMax, number)

//: WaveActiveProduct WavePrefixSum WavePrefixProduct
#define P_BY_SIGN(F, KIND, NAME)                                                              \
  P_SIGNED(P_ACROSS_LANES, F, KIND NAME) P_REALS(P_ACROSS_LANES, F, KIND NAME)                \
  P_UNSIGNED(P_ACROSS_LANES, F, KIND "u" NAME) P_OTHERS1(F, number)
P_BY_SIGN(WaveActiveProduct, "wave.", "product")
P_BY_SIGN(WavePrefixSum, "wave.prefix.", "sum")
P_BY_SIGN(WavePrefixProduct, "wave.prefix.", "product")

//: WaveActiveBitAnd WaveActiveBitOr WaveActiveBitXor
P_INTEGERS(P_ACROSS_LANES, WaveActiveBitAnd, "wave.reduce.and")
P_INTEGERS(P_ACROSS_LANES, WaveActiveBitOr, "wave.reduce.or")
P_INTEGERS(P_ACROSS_LANES, WaveActiveBitXor, "wave.reduce.xor")
P_MATRIX1(WaveActiveBitAnd) P_MATRIX1(WaveActiveBitOr) P_MATRIX1(WaveActiveBitXor)

//: WaveReadLaneAt WaveReadLaneFirst WaveActiveAllEqual
#define P_WAVE_READ(T, N, ...)                                                                \
  P_WAVE(read_lane_at) T##N WaveReadLaneAt(T##N, uint);                                       \
  T##N WaveReadLaneFirst(T##N) P_CALLS_FOR(T, N, "wave.readfirstlane");                       \
  bool##N WaveActiveAllEqual(T##N) P_CALLS_FOR(T, N, "wave.all.equal");
P_ANY(P_WAVE_READ) P_MATRIX1(WaveReadLaneFirst) P_MATRIX1(WaveActiveAllEqual)
P_MATRIX(WaveReadLaneAt, (P_M a, uint lane), ((T)0, 0u), (a[i][j], lane))

//: WaveMatch
#define P_MATCH(T) uint4 WaveMatch(T) P_CALLS_FOR(T, , "wave.match");
P_MATCH(int) P_MATCH(uint) P_MATCH(int64_t) P_MATCH(uint64_t) P_MATCH(half) P_MATCH(float) P_MATCH(double)
P_IF16(P_MATCH(int16_t) P_MATCH(uint16_t))
inline uint4 WaveMatch(bool x) { return WaveMatch((uint)x); }
template <typename T, int N> uint4 WaveMatch(vector<T, N> v) {
  uint4 lanes = ~0u;
  P_FOR(i, N, lanes &= WaveMatch(v[i]))
  return lanes;
}
template <typename T, int R, int C> uint4 WaveMatch(P_M m) {
  uint4 lanes = ~0u;
  P_FOR(i, R, P_FOR(j, C, lanes &= WaveMatch(m[i][j])))
  return lanes;
}

//: WaveMultiPrefix*
#define P_AMONG(T, F, NAME)                                                                   \
  T __##F(T, uint, uint, uint, uint) P_CALLS_FOR(T, , "wave.multi.prefix." NAME);             \
  inline T F(T x, uint4 lanes) { return __##F(x, lanes.x, lanes.y, lanes.z, lanes.w); }
#define P_MULTI_PREFIX(F, NAME)                                                               \
  P_AMONG(int, F, NAME) P_AMONG(uint, F, NAME) P_AMONG(int64_t, F, NAME) P_AMONG(uint64_t, F, NAME) \
  P_IF16(P_AMONG(int16_t, F, NAME) P_AMONG(uint16_t, F, NAME))                                \
  template <typename T, int N> vector<T, N> F(vector<T, N> v, uint4 lanes) {                  \
    P_FOR(i, N, v[i] = F(v[i], lanes))                                                        \
    return v;                                                                                 \
  }                                                                                           \
  P_MATRIX(F, (P_M a, uint4 lanes), ((T)0, (uint4)0), (a[i][j], lanes))
#define P_MULTI_ARITHMETIC(F, NAME)                                                           \
  P_AMONG(half, F, NAME) P_AMONG(float, F, NAME) P_AMONG(double, F, NAME) P_MULTI_PREFIX(F, NAME)
P_MULTI_ARITHMETIC(WaveMultiPrefixSum, "sum") P_MULTI_ARITHMETIC(WaveMultiPrefixProduct, "product")
P_MULTI_PREFIX(WaveMultiPrefixBitAnd, "and") P_MULTI_PREFIX(WaveMultiPrefixBitOr, "or")
P_MULTI_PREFIX(WaveMultiPrefixBitXor, "xor")
uint __count_among(bool, uint, uint, uint, uint) P_CALLS("wave.multi.prefix.bit.count");
inline uint WaveMultiPrefixCountBits(bool bit, uint4 lanes) {
  return __count_among(bit, lanes.x, lanes.y, lanes.z, lanes.w);
}

//: QuadReadAcrossX QuadReadAcrossY QuadReadAcrossDiagonal QuadReadLaneAt
#define P_QUAD_READ(T, N, ...) T##N QuadReadLaneAt(T##N, uint) P_CALLS_FOR(T, N, "quad.read.lane.at");
P_NUMBERS(P_ACROSS_LANES, QuadReadAcrossX, "quad.read.across.x")
P_NUMBERS(P_ACROSS_LANES, QuadReadAcrossY, "quad.read.across.y")
P_NUMBERS(P_ACROSS_LANES, QuadReadAcrossDiagonal, "quad.read.across.diagonal")
P_ANY(P_QUAD_READ)
P_MATRIX1(QuadReadAcrossX) P_MATRIX1(QuadReadAcrossY) P_MATRIX1(QuadReadAcrossDiagonal)
P_MATRIX(QuadReadLaneAt, (P_M a, uint lane), ((T)0, 0u), (a[i][j], lane))

//: QuadAny QuadAll
#if __SHADER_TARGET_MINOR >= 7
bool QuadAny(bool) P_CALLS("quad.any");
bool QuadAll(bool) P_CALLS("quad.all");
#else
#define P_QUAD_VOTE(F, OP)                                                                    \
  inline bool F(bool vote) {                                                                  \
    uint pair = (uint)vote OP QuadReadAcrossX((uint)vote);                                    \
    return pair OP QuadReadAcrossY(pair);                                                     \
  }
P_QUAD_VOTE(QuadAny, |) P_QUAD_VOTE(QuadAll, &)
#endif

//: ddx ddy ddx_coarse ddy_coarse ddx_fine ddy_fine fwidth clip
#define P_DERIVATIVES(T, N, ...)                                                              \
  P_UNARY(T, N, ddx_coarse, hlsl_elementwise_ddx_coarse)                                      \
  P_UNARY(T, N, ddy_coarse, hlsl_elementwise_ddy_coarse)                                      \
  P_UNARY(T, N, ddx_fine, hlsl_elementwise_ddx_fine)                                          \
  P_UNARY(T, N, ddy_fine, hlsl_elementwise_ddy_fine)                                          \
  inline T##N ddx(T##N x) { return ddx_coarse(x); }                                           \
  inline T##N ddy(T##N x) { return ddy_coarse(x); }                                           \
  inline T##N fwidth(T##N x) { return abs(ddx_coarse(x)) + abs(ddy_coarse(x)); }
P_FLOATS(P_DERIVATIVES) P_FLOATS(P_REDUCES, void, clip, hlsl_elementwise_clip)
P_MATRIX1(ddx) P_MATRIX1(ddx_coarse) P_MATRIX1(ddx_fine) P_MATRIX1(fwidth)
P_MATRIX1(ddy) P_MATRIX1(ddy_coarse) P_MATRIX1(ddy_fine)

//: GroupMemoryBarrier GroupMemoryBarrierWithGroupSync
void GroupMemoryBarrier() P_CALLS("group.memory.barrier");
P_IS(hlsl_group_memory_barrier_with_group_sync) __attribute__((convergent))
void GroupMemoryBarrierWithGroupSync();

//: DeviceMemoryBarrier DeviceMemoryBarrierWithGroupSync AllMemoryBarrier AllMemoryBarrierWithGroupSync
void DeviceMemoryBarrier() P_CALLS("device.memory.barrier");
void DeviceMemoryBarrierWithGroupSync() P_CALLS("device.memory.barrier.with.group.sync");
// LLVM 22 would take `all.memory.barrier` for an overload of `all`.
void AllMemoryBarrier() P_CALLS("allmemory.barrier");
void AllMemoryBarrierWithGroupSync() P_CALLS("allmemory.barrier.with.group.sync");
