// Functions that involve other threads: waves, quads, barriers and atomic operations.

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

//: WaveActiveProduct WavePrefixSum WavePrefixProduct
#define P_BY_SIGN(F, KIND, NAME)                                                              \
  P_SIGNED(P_ACROSS_LANES, F, KIND NAME) P_REALS(P_ACROSS_LANES, F, KIND NAME)                \
  P_UNSIGNED(P_ACROSS_LANES, F, KIND "u" NAME)
P_BY_SIGN(WaveActiveProduct, "wave.", "product")
P_BY_SIGN(WavePrefixSum, "wave.prefix.", "sum")
P_BY_SIGN(WavePrefixProduct, "wave.prefix.", "product")

//: WaveActiveBitAnd WaveActiveBitOr WaveActiveBitXor
P_INTEGERS(P_ACROSS_LANES, WaveActiveBitAnd, "wave.reduce.and")
P_INTEGERS(P_ACROSS_LANES, WaveActiveBitOr, "wave.reduce.or")
P_INTEGERS(P_ACROSS_LANES, WaveActiveBitXor, "wave.reduce.xor")

//: WaveReadLaneAt WaveReadLaneFirst WaveActiveAllEqual
#define P_WAVE_READ(T, N, ...)                                                                \
  P_WAVE(read_lane_at) T##N WaveReadLaneAt(T##N, uint);                                       \
  T##N WaveReadLaneFirst(T##N) P_CALLS_FOR(T, N, "wave.readfirstlane");                       \
  bool##N WaveActiveAllEqual(T##N) P_CALLS_FOR(T, N, "wave.all.equal");
P_ANY(P_WAVE_READ)

//: QuadReadAcrossX QuadReadAcrossY QuadReadAcrossDiagonal QuadReadLaneAt
#define P_QUAD_READ(T, N, ...) T##N QuadReadLaneAt(T##N, uint) P_CALLS_FOR(T, N, "quad.read.lane.at");
P_NUMBERS(P_ACROSS_LANES, QuadReadAcrossX, "quad.read.across.x")
P_NUMBERS(P_ACROSS_LANES, QuadReadAcrossY, "quad.read.across.y")
P_NUMBERS(P_ACROSS_LANES, QuadReadAcrossDiagonal, "quad.read.across.diagonal")
P_ANY(P_QUAD_READ)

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

//: InterlockedAdd InterlockedAnd InterlockedOr InterlockedXor InterlockedMin InterlockedMax
//: InterlockedExchange InterlockedCompareExchange InterlockedCompareStore
//: InterlockedCompareExchangeFloatBitwise InterlockedCompareStoreFloatBitwise
// These are macros, because an HLSL function gets a copy of its argument and never its address.
// Each argument is evaluated once. The type of DEST decides the width, and whether it is signed.
#pragma clang diagnostic ignored "-Watomic-alignment"
#pragma clang diagnostic ignored "-Wunevaluated-expression"
#define P_FETCH(OP, DEST, VALUE, ...)                                                         \
  (void)(__VA_OPT__((__VA_ARGS__) =)                                                          \
             __atomic_fetch_##OP(__builtin_addressof(DEST), VALUE, __ATOMIC_RELAXED))
#define InterlockedAdd(DEST, VALUE, ...) P_FETCH(add, DEST, VALUE, __VA_ARGS__)
#define InterlockedAnd(DEST, VALUE, ...) P_FETCH(and, DEST, VALUE, __VA_ARGS__)
#define InterlockedOr(DEST, VALUE, ...) P_FETCH(or, DEST, VALUE, __VA_ARGS__)
#define InterlockedXor(DEST, VALUE, ...) P_FETCH(xor, DEST, VALUE, __VA_ARGS__)
#define InterlockedMin(DEST, VALUE, ...) P_FETCH(min, DEST, VALUE, __VA_ARGS__)
#define InterlockedMax(DEST, VALUE, ...) P_FETCH(max, DEST, VALUE, __VA_ARGS__)

// For an exchange, DEST is seen as an unsigned integer of its own size, so that floats work too.
template <typename T> struct __bits_of { typedef __make_unsigned(T) type; };
template <> struct __bits_of<float> { typedef uint type; };
#define P_TYPE(DEST) __decltype(+(DEST))
#define P_UNSIGNED_TYPE(DEST) typename ::hlsl::__bits_of<P_TYPE(DEST)>::type
#define P_BITS(DEST, VALUE) __builtin_bit_cast(P_UNSIGNED_TYPE(DEST), (P_TYPE(DEST))(VALUE))

// HLSL cannot spell a pointer's type, but can name the type of a sample's address.
template <typename Place, typename T> struct __beside { static T sample; };
template <typename Place, typename T> struct __beside<groupshared Place, T> { static groupshared T sample; };
#define P_POINTER(PLACE, T) __decltype(__builtin_addressof(::hlsl::__beside<PLACE, T>::sample))
#define P_ADDRESS(DEST)                                                                       \
  __builtin_bit_cast(P_POINTER(__typeof__(DEST), P_UNSIGNED_TYPE(DEST)), __builtin_addressof(DEST))

// clang's builtins for this either add barriers, or branch on the result.
#define P_DECLARE_SWAP_IF(PLACE, T, SPACE)                                                    \
  T __swap_if(P_POINTER(PLACE, T), T, T) P_CALLS("interlocked.compare.exchange." P_SCALAR_##T SPACE);
P_DECLARE_SWAP_IF(int, uint, ".p0") P_DECLARE_SWAP_IF(groupshared int, uint, ".p3")
P_DECLARE_SWAP_IF(int, uint64_t, ".p0") P_DECLARE_SWAP_IF(groupshared int, uint64_t, ".p3")
#define P_SWAP_IF(DEST, COMPARE, VALUE)                                                       \
  ::hlsl::__swap_if(P_ADDRESS(DEST), P_BITS(DEST, COMPARE), P_BITS(DEST, VALUE))

#define InterlockedExchange(DEST, VALUE, ...)                                                 \
  (void)(__VA_OPT__((__VA_ARGS__) =) __builtin_bit_cast(                                      \
      P_TYPE(DEST), __atomic_exchange_n(P_ADDRESS(DEST), P_BITS(DEST, VALUE), __ATOMIC_RELAXED)))
#define InterlockedCompareExchange(DEST, COMPARE, VALUE, ORIGINAL)                            \
  (void)((ORIGINAL) = __builtin_bit_cast(P_TYPE(DEST), P_SWAP_IF(DEST, COMPARE, VALUE)))
#define InterlockedCompareStore(DEST, COMPARE, VALUE) (void)P_SWAP_IF(DEST, COMPARE, VALUE)
#define InterlockedCompareExchangeFloatBitwise InterlockedCompareExchange
#define InterlockedCompareStoreFloatBitwise InterlockedCompareStore
