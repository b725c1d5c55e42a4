// Functions of each component by itself.

//: sin
P_LIBM(sin)

//: cos
P_LIBM(cos)

//: tan
P_LIBM(tan)

//: asin
P_LIBM(asin)

//: acos
P_LIBM(acos)

//: atan
P_LIBM(atan)

//: atan2
P_MATH2(atan2, elementwise_atan2)

//: sinh
P_LIBM(sinh)

//: cosh
P_LIBM(cosh)

//: tanh
P_LIBM(tanh)

//: degrees
P_MATH1(degrees, hlsl_elementwise_degrees)

//: radians
P_MATH1(radians, hlsl_elementwise_radians)

//: exp
P_LIBM(exp)

//: log
P_LIBM(log)

//: exp2
P_LIBM(exp2)

//: log2
P_LIBM(log2)

//: log10
P_LIBM(log10)

//: pow
P_MATH2(pow, elementwise_pow)

//: sqrt
P_LIBM(sqrt)

//: rsqrt
P_MATH1(rsqrt, hlsl_elementwise_rsqrt)

//: rcp
P_REALS(P_UNARY, rcp, hlsl_elementwise_rcp) P_OTHERS1(rcp, real)

//: floor
P_LIBM(floor)

//: ceil
P_LIBM(ceil)

//: round
P_MATH1(round, elementwise_roundeven)

//: trunc
P_LIBM(trunc)

//: frac
P_MATH1(frac, hlsl_elementwise_frac)

//: step
P_MATH2(step, hlsl_step)

//: saturate
P_REALS(P_UNARY, saturate, hlsl_elementwise_saturate) P_OTHERS1(saturate, real)

//: sign
P_NUMBERS(P_GIVES, int, sign, hlsl_elementwise_sign) P_OTHERS1(sign, number)

//: abs
#define P_UNSIGNED_ABS(T, N, ...) constexpr T##N abs(T##N x) { return x; }
P_SIGNED(P_UNARY, abs, elementwise_abs) P_REALS(P_UNARY, abs, elementwise_abs)
P_UNSIGNED(P_UNSIGNED_ABS) P_OTHERS1(abs, number)

//: mad
P_NUMBERS(P_TERNARY, mad, hlsl_mad) P_OTHERS3(mad, number)

//: fma
P_EACH(P_TERNARY, double, fma, elementwise_fma) P_OTHERS3(fma, double)

//: isinf isnan isfinite
#define P_IS_FINITE(T, N, ...)                                                                \
  __attribute__((const)) bool##N isfinite(T##N) P_CALLS_FOR(T, N, "isfinite");
P_FLOATS(P_GIVES, bool, isinf, hlsl_elementwise_isinf) P_OTHERS1(isinf, float)
P_FLOATS(P_GIVES, bool, isnan, hlsl_elementwise_isnan) P_OTHERS1(isnan, float)
P_FLOATS(P_IS_FINITE) P_OTHERS1(isfinite, float)

//: min
P_INTEGERS(P_BINARY, min, elementwise_min) P_REALS(P_BINARY, min, elementwise_minnum) P_OTHERS2(min, number)

//: max
P_INTEGERS(P_BINARY, max, elementwise_max) P_REALS(P_BINARY, max, elementwise_maxnum) P_OTHERS2(max, number)

//: clamp
P_NUMBERS(P_TERNARY, clamp, hlsl_elementwise_clamp) P_OTHERS3(clamp, number)

//: lerp
P_FLOATS(P_TERNARY, lerp, hlsl_lerp) P_OTHERS3(lerp, float)

//: smoothstep
#define P_SMOOTHSTEP(T, N, ...)                                                               \
  inline T##N smoothstep(T##N low, T##N high, T##N x) {                                       \
    T##N t = saturate((x - low) / (high - low));                                              \
    return ((T)3 - (T)2 * t) * t * t;                                                         \
  }
P_FLOATS(P_SMOOTHSTEP) P_OTHERS3(smoothstep, float)

//: fmod
#define P_FMOD(T, N, ...)                                                                     \
  inline T##N fmod(T##N x, T##N y) {                                                          \
    T##N quotient = x / y;                                                                    \
    T##N part = frac(abs(quotient));                                                          \
    bool##N positive = quotient >= (T)0;                                                      \
    return select(positive, part, (T##N)-part) * y;                                           \
  }
P_FLOATS(P_FMOD) P_OTHERS2(fmod, float)

//: ldexp
#define P_LDEXP(T, N, ...) inline T##N ldexp(T##N x, T##N power) { return exp2(power) * x; }
P_FLOATS(P_LDEXP) P_OTHERS2(ldexp, float)

//: P_SPLITS_MATRIX
#define P_SPLITS_MATRIX(F)                                                                    \
  template <typename T, int R, int C> P_M F(P_M x, out P_M second) {                          \
    P_FOR(i, R, P_FOR(j, C, T part; x[i][j] = F(x[i][j], part); second[i][j] = part))         \
    return x;                                                                                 \
  }

//: frexp
// As with dxc, the fraction has no sign.
#define P_FREXP(T, N, ...)                                                                    \
  inline T##N frexp(T##N x, out T##N power) {                                                 \
    int##N bits = asint(x);                                                                   \
    bool##N zero = x == (T)0;                                                                 \
    power = select(zero, (T##N)0, (T##N)((bits >> 23 & 255) - 126));                          \
    return select(zero, (T##N)0, asfloat((bits & 0x7FFFFF) | 126 << 23));                     \
  }
P_EACH(P_FREXP, float) P_SPLITS_MATRIX(frexp)

//: modf
#define P_MODF(T, N, ...)                                                                     \
  inline T##N modf(T##N x, out T##N whole) { whole = trunc(x); return x - whole; }
P_FLOATS(P_MODF) P_SPLITS_MATRIX(modf)

//: sincos
#define P_SINCOS(T, N, ...)                                                                   \
  inline void sincos(T##N x, out T##N sine, out T##N cosine) { sine = sin(x); cosine = cos(x); }
P_FLOATS(P_SINCOS)
template <typename T, int R, int C> void sincos(P_M x, out P_M sine, out P_M cosine) {
  sine = sin(x);
  cosine = cos(x);
}
