// The HLSL library for builds of clang 22 that ship without one.
//
// The resource classes and the `vector` and `matrix` templates are built into clang; this adds the
// type names and the functions, for DirectX only. dxil-opt checks shader models and stages.
//
// In the included files, a line `//: NAME...` begins the section that declares those names.
// dxil-opt gives clang only the sections that a shader needs, so what several use belongs here.

#ifndef PRELUDE_HLSL_H
#define PRELUDE_HLSL_H

#pragma clang system_header

namespace hlsl {

// ---- Types -------------------------------------------------------------------------------

typedef unsigned int uint;
typedef unsigned int dword;
typedef int int32_t;
typedef unsigned int uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;
typedef float float32_t;
typedef double float64_t;

#define P_ROW(T, R)                                                                           \
  typedef vector<T, R> T##R;                                                                  \
  typedef matrix<T, R, 1> T##R##x1;                                                           \
  typedef matrix<T, R, 2> T##R##x2;                                                           \
  typedef matrix<T, R, 3> T##R##x3;                                                           \
  typedef matrix<T, R, 4> T##R##x4;
#define P_SHAPES(T) P_ROW(T, 1) P_ROW(T, 2) P_ROW(T, 3) P_ROW(T, 4)

P_SHAPES(bool) P_SHAPES(half) P_SHAPES(float) P_SHAPES(double) P_SHAPES(int) P_SHAPES(uint)
P_SHAPES(int32_t) P_SHAPES(uint32_t) P_SHAPES(int64_t) P_SHAPES(uint64_t)
P_SHAPES(float32_t) P_SHAPES(float64_t)

#ifdef __HLSL_ENABLE_16_BIT
typedef short int16_t;
typedef unsigned short uint16_t;
typedef half float16_t;
P_SHAPES(int16_t) P_SHAPES(uint16_t) P_SHAPES(float16_t)
#define P_IF16(...) __VA_ARGS__
#else
#define P_IF16(...)
#endif

template <bool Condition, typename T> struct __only_if {};
template <typename T> struct __only_if<true, T> { typedef T type; };

// ---- Overload sets -----------------------------------------------------------------------
//
// A set calls FORM(T, N, ...) for each element type T and each width N: empty for the scalar,
// then 2, 3 and 4. T##N is the operand type.

#define P_VECTORS(FORM, T, ...) FORM(T, 2, __VA_ARGS__) FORM(T, 3, __VA_ARGS__) FORM(T, 4, __VA_ARGS__)
#define P_EACH(FORM, T, ...) FORM(T, , __VA_ARGS__) P_VECTORS(FORM, T, __VA_ARGS__)

#define P_FLOATS(FORM, ...) P_EACH(FORM, half, __VA_ARGS__) P_EACH(FORM, float, __VA_ARGS__)
#define P_REALS(FORM, ...) P_FLOATS(FORM, __VA_ARGS__) P_EACH(FORM, double, __VA_ARGS__)
#define P_SIGNED(FORM, ...)                                                                   \
  P_IF16(P_EACH(FORM, int16_t, __VA_ARGS__))                                                  \
  P_EACH(FORM, int, __VA_ARGS__) P_EACH(FORM, int64_t, __VA_ARGS__)
#define P_UNSIGNED(FORM, ...)                                                                 \
  P_IF16(P_EACH(FORM, uint16_t, __VA_ARGS__))                                                 \
  P_EACH(FORM, uint, __VA_ARGS__) P_EACH(FORM, uint64_t, __VA_ARGS__)
#define P_INTEGERS(FORM, ...) P_SIGNED(FORM, __VA_ARGS__) P_UNSIGNED(FORM, __VA_ARGS__)
#define P_NUMBERS(FORM, ...) P_INTEGERS(FORM, __VA_ARGS__) P_REALS(FORM, __VA_ARGS__)
#define P_ANY(FORM, ...) P_EACH(FORM, bool, __VA_ARGS__) P_NUMBERS(FORM, __VA_ARGS__)

// ---- Functions that are one builtin of clang -----------------------------------------------

#define P_IS(B) __attribute__((clang_builtin_alias(__builtin_##B)))
#define P_WAVE(B) P_IS(hlsl_wave_##B) __attribute__((convergent))

#define P_UNARY(T, N, F, B) P_IS(B) T##N F(T##N);
#define P_BINARY(T, N, F, B) P_IS(B) T##N F(T##N, T##N);
#define P_TERNARY(T, N, F, B) P_IS(B) T##N F(T##N, T##N, T##N);
#define P_GIVES(T, N, R, F, B) P_IS(B) R##N F(T##N);
#define P_REDUCES(T, N, R, F, B) P_IS(B) R F(T##N);

// Functions of half and float. Wider operands are accepted and computed in float.
#define P_WIDER(FORM, F)                                                                      \
  P_EACH(FORM, double, F) P_EACH(FORM, int, F) P_EACH(FORM, uint, F)                          \
  P_EACH(FORM, int64_t, F) P_EACH(FORM, uint64_t, F)
#define P_NARROW1(T, N, F) constexpr float##N F(T##N a) { return F((float##N)a); }
#define P_NARROW2(T, N, F)                                                                    \
  constexpr float##N F(T##N a, T##N b) { return F((float##N)a, (float##N)b); }
#define P_NARROW3(T, N, F)                                                                    \
  constexpr float##N F(T##N a, T##N b, T##N c) { return F((float##N)a, (float##N)b, (float##N)c); }
#define P_NARROW_TEST(T, N, F) constexpr bool##N F(T##N a) { return F((float##N)a); }
#define P_MATH1(F, B) P_FLOATS(P_UNARY, F, B) P_WIDER(P_NARROW1, F)
#define P_MATH2(F, B) P_FLOATS(P_BINARY, F, B) P_WIDER(P_NARROW2, F)
#define P_LIBM(F) P_MATH1(F, elementwise_##F)

// A scalar among vector operands stands for every component.
#define P_SPREAD template <typename T, int N> constexpr typename __only_if<(N > 1), vector<T, N> >::type
#define P_V vector<T, N>

// ---- Functions that are one intrinsic, for which clang 22 has no builtin --------------------

#define P_CALLS(NAME) __asm__("llvm.dx." NAME)
#define P_CALLS_FOR(T, N, NAME) P_CALLS(NAME "." P_LANES_##N P_SCALAR_##T)
#define P_LANES_
#define P_LANES_2 "v2"
#define P_LANES_3 "v3"
#define P_LANES_4 "v4"
#define P_SCALAR_bool "i1"
#define P_SCALAR_int16_t "i16"
#define P_SCALAR_uint16_t "i16"
#define P_SCALAR_int "i32"
#define P_SCALAR_uint "i32"
#define P_SCALAR_int64_t "i64"
#define P_SCALAR_uint64_t "i64"
#define P_SCALAR_float "f32"
#define P_SCALAR_double "f64"
#ifdef __HLSL_ENABLE_16_BIT
#define P_SCALAR_half "f16"
#else
#define P_SCALAR_half "f32"
#endif

#define P_ACROSS_LANES(T, N, F, NAME) T##N F(T##N) P_CALLS_FOR(T, N, NAME);

#include "hlsl/bits.h"
#include "hlsl/math.h"
#include "hlsl/geometry.h"
#include "hlsl/threads.h"

} // namespace hlsl

#endif
