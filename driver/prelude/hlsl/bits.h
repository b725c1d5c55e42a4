// Truth values, bit counts and reinterpretation.

//: all any
P_ANY(P_REDUCES, bool, all, hlsl_all)
P_ANY(P_REDUCES, bool, any, hlsl_any)
#define P_REDUCES_MATRIX(F, OP, START)                                                        \
  template <typename T, int R, int C> bool F(P_M m) {                                         \
    bool result = START;                                                                      \
    P_FOR(i, R, P_FOR(j, C, result = result OP (m[i][j] != (T)0)))                            \
    return result;                                                                            \
  }
P_REDUCES_MATRIX(all, &, true) P_REDUCES_MATRIX(any, |, false)

//: and or
P_EACH(P_BINARY, bool, and, hlsl_and)
P_EACH(P_BINARY, bool, or, hlsl_or)
P_OTHERS2(and, bool) P_OTHERS2(or, bool)

//: __both __either
inline bool __both(bool a, bool b) { return and(a, b); }
inline bool __either(bool a, bool b) { return or(a, b); }

//: select
template <typename T> P_IS(hlsl_select) T __pick(bool, T, T);
template <typename T, int N> P_IS(hlsl_select) vector<T, N> __pick(vector<bool, N>, vector<T, N>, vector<T, N>);

// The condition has a part in the result's shape, but none in its scalar.
template <typename Condition, typename A, typename B,
          typename Bools = __common<__as_bool, Condition>, typename T = __common<__as_is, A, B>,
          typename Result = typename __shaped<
              P_SCALAR_OF(T), __fewer<__parts<Bools>::rows, __parts<T>::rows>::count, __parts<T>::columns>::type>
typename __only_if<__parts<Bools>::columns == 0, Result>::type select(Condition condition, A yes, B no) {
  typedef typename __shaped<bool, __parts<Bools>::rows == 0 ? 0 : __parts<Result>::rows, 0>::type Mask;
  return __pick((Mask)condition, (Result)yes, (Result)no);
}
template <typename S, int R, int C, typename A, typename B, typename T = typename __parts<__common<__as_is, A, B> >::scalar>
P_M select(matrix<S, R, C> condition, A yes, B no) {
  P_M result = P_AS(P_M, no), others = P_AS(P_M, yes);
  P_FOR(i, R, P_FOR(j, C, result[i][j] = __pick(condition[i][j] != (S)0, others[i][j], result[i][j])))
  return result;
}
template <typename T> typename __only_if<__is_class(T), T>::type select(bool condition, T yes, T no) {
  if (condition) return yes;
  return no;
}

//: reversebits firstbitlow
#define P_REVERSE_SIGNED(T, N, ...) inline T##N reversebits(T##N x) { return reversebits((u##T##N)x); }
P_UNSIGNED(P_UNARY, reversebits, elementwise_bitreverse) P_SIGNED(P_REVERSE_SIGNED)
P_INTEGERS(P_GIVES, uint, firstbitlow, hlsl_elementwise_firstbitlow)
P_OTHERS1(reversebits, integer) P_OTHERS1(firstbitlow, integer)

//: countbits firstbithigh
// The builtin behind firstbithigh counts from the top bit, as DXIL does; HLSL counts from the
// bottom. Both give all ones when there is no such bit.
#define P_BIT_COUNTS(T, N, ...)                                                               \
  inline uint##N countbits(T##N x) { return __builtin_elementwise_popcount(x); }              \
  inline uint##N firstbithigh(T##N x) {                                                       \
    uint##N fromTop = __builtin_hlsl_elementwise_firstbithigh(x);                             \
    uint##N fromBottom = (uint)(8 * sizeof(T) - 1) - fromTop;                                 \
    bool##N none = fromTop == ~0u;                                                            \
    return select(none, fromTop, fromBottom);                                                 \
  }
P_INTEGERS(P_BIT_COUNTS) P_OTHERS1(countbits, integer) P_OTHERS1(firstbithigh, integer)

//: AddUint64
P_BINARY(uint, 2, AddUint64, hlsl_adduint64)
P_BINARY(uint, 4, AddUint64, hlsl_adduint64)
// A conversion would silently drop or repeat words.
template <typename A, typename B> A AddUint64(A a, B) {
  _Static_assert(!__is_same(A, A), "AddUint64 takes two uint2 or two uint4");
  return a;
}

//: asfloat asint asuint asdouble asint16 asuint16 asfloat16
#define P_DOUBLE_BITS(T, N, ...)                                                              \
  P_IS(hlsl_asdouble) double##N asdouble(uint##N, uint##N);                                   \
  P_IS(hlsl_elementwise_splitdouble) void asuint(double##N, out uint##N, out uint##N);
P_EACH(P_DOUBLE_BITS, double)

#define P_REINTERPRET(F, TO)                                                                   \
  template <typename T> constexpr typename __only_if<sizeof(T) == sizeof(TO), TO>::type         \
  F(T x) { return __builtin_bit_cast(TO, x); }                                                 \
  template <typename T, int N>                                                                \
  constexpr typename __only_if<sizeof(T) == sizeof(TO), vector<TO, N> >::type                   \
  F(vector<T, N> x) { typedef vector<TO, N> Result; return __builtin_bit_cast(Result, x); }      \
  P_MATRIX1(F)
P_REINTERPRET(asfloat, float) P_REINTERPRET(asint, int) P_REINTERPRET(asuint, uint)
P_IF16(P_REINTERPRET(asint16, int16_t) P_REINTERPRET(asuint16, uint16_t))
P_IF16(P_REINTERPRET(asfloat16, float16_t))

//: f16tof32 f32tof16
#define P_TO_HALF_BITS(T, N, ...)                                                             \
  __attribute__((const)) uint##N f32tof16(T##N) P_CALLS_FOR(T, N, "legacyf32tof16");
P_EACH(P_GIVES, uint, float, f16tof32, hlsl_elementwise_f16tof32)
P_EACH(P_TO_HALF_BITS, float)
P_OTHERS1(f16tof32, uint) P_OTHERS1(f32tof16, single)

//: D3DCOLORtoUBYTE4 CheckAccessFullyMapped
inline int4 D3DCOLORtoUBYTE4(float4 color) { return (int4)(color.zyxw * 255.001953f); }
inline bool CheckAccessFullyMapped(uint status) { return status != 0; }

//: uint8_t4_packed int8_t4_packed pack_u8 pack_s8 pack_clamp_u8 pack_clamp_s8
//: unpack_u8u32 unpack_s8s32 unpack_u8u16 unpack_s8s16
typedef uint uint8_t4_packed, int8_t4_packed;
#define P_PACK(F, MODE)                                                                       \
  inline uint F(int4 v) { return __pack_##MODE(v.x, v.y, v.z, v.w); }                          \
  template <typename T> uint F(vector<T, 4> v) { return F((int4)v); }
__attribute__((const)) uint __pack_wrapped(int, int, int, int) P_CALLS("pack.wrap.i32");
__attribute__((const)) uint __pack_unsigned(int, int, int, int) P_CALLS("pack.uclamp.i32");
__attribute__((const)) uint __pack_signed(int, int, int, int) P_CALLS("pack.sclamp.i32");
P_PACK(pack_u8, wrapped) P_PACK(pack_s8, wrapped) P_PACK(pack_clamp_u8, unsigned) P_PACK(pack_clamp_s8, signed)
inline uint4 unpack_u8u32(uint bytes) { return (uint4)bytes >> uint4(0, 8, 16, 24) & 255u; }
inline int4 unpack_s8s32(uint bytes) { return (int4)bytes << int4(24, 16, 8, 0) >> 24; }
P_IF16(inline uint16_t4 unpack_u8u16(uint bytes) { return (uint16_t4)unpack_u8u32(bytes); })
P_IF16(inline int16_t4 unpack_s8s16(uint bytes) { return (int16_t4)unpack_s8s32(bytes); })

//: msad4
__attribute__((const)) uint __msad(uint, uint, uint) P_CALLS("msad.i32");
inline uint4 msad4(uint reference, uint2 source, uint4 sums) {
  return uint4(__msad(reference, source.x, sums.x),
               __msad(reference, source.x >> 8 | source.y << 24, sums.y),
               __msad(reference, source.x >> 16 | source.y << 16, sums.z),
               __msad(reference, source.x >> 24 | source.y << 8, sums.w));
}
