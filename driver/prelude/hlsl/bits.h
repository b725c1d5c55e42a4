// Truth values, bit counts and reinterpretation.

//: all any
P_ANY(P_REDUCES, bool, all, hlsl_all)
P_ANY(P_REDUCES, bool, any, hlsl_any)

//: and or
P_EACH(P_BINARY, bool, and, hlsl_and)
P_EACH(P_BINARY, bool, or, hlsl_or)

//: select
#define P_SELECT template <typename T, int N> P_IS(hlsl_select)
template <typename T> P_IS(hlsl_select) T select(bool, T, T);
P_SELECT vector<T, N> select(vector<bool, N>, vector<T, N>, vector<T, N>);
P_SELECT vector<T, N> select(vector<bool, N>, vector<T, N>, T);
P_SELECT vector<T, N> select(vector<bool, N>, T, vector<T, N>);
P_SELECT typename __only_if<__is_arithmetic(T), vector<T, N> >::type select(vector<bool, N>, T, T);

// Without this overload a vector condition that is not boolN (in clang 22 that includes the
// result of comparing vectors) would be cut down to its first component.
template <typename C, typename T, int N>
constexpr typename __only_if<!__is_same(C, bool), vector<T, N> >::type
select(vector<C, N> condition, vector<T, N> yes, vector<T, N> no) {
  return select((vector<bool, N>)condition, yes, no);
}

//: reversebits firstbitlow
P_UNSIGNED(P_UNARY, reversebits, elementwise_bitreverse)
P_INTEGERS(P_GIVES, uint, firstbitlow, hlsl_elementwise_firstbitlow)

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
P_INTEGERS(P_BIT_COUNTS)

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

#define P_REINTERPRET(F, R)                                                                   \
  template <typename T> constexpr typename __only_if<sizeof(T) == sizeof(R), R>::type         \
  F(T x) { return __builtin_bit_cast(R, x); }                                                 \
  template <typename T, int N>                                                                \
  constexpr typename __only_if<sizeof(T) == sizeof(R), vector<R, N> >::type                   \
  F(vector<T, N> x) { typedef vector<R, N> Result; return __builtin_bit_cast(Result, x); }
P_REINTERPRET(asfloat, float) P_REINTERPRET(asint, int) P_REINTERPRET(asuint, uint)
P_IF16(P_REINTERPRET(asint16, int16_t) P_REINTERPRET(asuint16, uint16_t))
P_IF16(P_REINTERPRET(asfloat16, float16_t))

//: f16tof32 f32tof16
#define P_TO_HALF_BITS(T, N, ...)                                                             \
  __attribute__((const)) uint##N f32tof16(T##N) P_CALLS_FOR(T, N, "legacyf32tof16");
P_EACH(P_GIVES, uint, float, f16tof32, hlsl_elementwise_f16tof32)
P_EACH(P_TO_HALF_BITS, float)

//: D3DCOLORtoUBYTE4 CheckAccessFullyMapped
inline int4 D3DCOLORtoUBYTE4(float4 color) { return (int4)(color.zyxw * 255.001953f); }
inline bool CheckAccessFullyMapped(uint status) { return status != 0; }
