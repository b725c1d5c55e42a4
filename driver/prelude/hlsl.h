// The HLSL library for builds of clang that ship without one.
//
// The resource classes and the `vector` and `matrix` templates are built into clang; this adds the
// type names and the functions, for DirectX only. dxil-opt checks shader models and stages.
//
// In the included files, a line `//: NAME...` begins the section that declares those names.
// dxil-opt gives clang only the sections, macros and types that a shader needs. What several sections
// use belongs here.
// A name that ends in `*` stands for all that begin so. dxil-opt undefines each `P_` macro at the end.

#ifndef PRELUDE_HLSL_H
#define PRELUDE_HLSL_H

#pragma clang system_header

// Only in the library may clang make one operation of `a * b + c`. Its IR for matrices is invalid.
#pragma clang fp contract(on)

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

// ---- Operands of mixed types ---------------------------------------------------------------
//
// Where no overload fits exactly, a template casts all operands to one type, as dxc does: the
// widest scalar, in the smallest shape that is no scalar. A rule maps that scalar to one that the
// function has.

template <typename T, typename = void> struct __parts {};
template <typename T>
struct __parts<T, typename __only_if<__is_arithmetic(T), void>::type> {
  typedef T scalar;
  enum { rows = 0, columns = 0 };
};
template <typename T> struct __parts<T, typename __only_if<__is_enum(T), void>::type> : __parts<__underlying_type(T)> {};
template <typename T, int N> struct __parts<vector<T, N>, void> {
  typedef T scalar;
  enum { rows = N == 1 ? 0 : N, columns = 0 };
};
template <typename T, int R, int C> struct __parts<matrix<T, R, C>, void> {
  typedef T scalar;
  enum { rows = R, columns = C };
};

template <typename T, int R, int C> struct __shaped { typedef matrix<T, R, C> type; };
template <typename T, int R> struct __shaped<T, R, 0> { typedef vector<T, R> type; };
template <typename T> struct __shaped<T, 0, 0> { typedef T type; };

template <typename A, typename B> struct __wider { typedef __decltype((A)0 + (B)0) type; };
template <typename A> struct __wider<A, A> { typedef A type; };

template <typename T> struct __as_is { typedef T type; };
template <typename T> struct __as_number { typedef typename __wider<T, bool>::type type; };
template <> struct __as_number<bool> { typedef int type; };
template <typename T> struct __as_integer : __as_number<T> {};
template <> struct __as_integer<half> { typedef int type; };
template <> struct __as_integer<float> { typedef int type; };
template <> struct __as_integer<double> { typedef int type; };
template <typename T> struct __as_float { typedef float type; };
template <> struct __as_float<half> { typedef half type; };
template <typename T> struct __as_real : __as_float<T> {};
template <> struct __as_real<double> { typedef double type; };
template <typename T> struct __as_uint { typedef uint type; };
template <typename T> struct __as_bool { typedef bool type; };
template <typename T> struct __as_double { typedef double type; };
template <typename T> struct __as_single { typedef float type; };

template <int A, int B> struct __fewer { enum { count = A == 0 || (B != 0 && B < A) ? B : A }; };

#define P_SCALAR_OF(T) typename __parts<T>::scalar
#define P_FEWEST(SIZE) __fewer<__fewer<__parts<A>::SIZE, __parts<B>::SIZE>::count, __parts<C>::SIZE>::count
template <template <typename> class Rule, typename A, typename B = A, typename C = B>
using __common = typename __shaped<
    typename Rule<typename __wider<typename __wider<P_SCALAR_OF(A), P_SCALAR_OF(B)>::type, P_SCALAR_OF(C)>::type>::type,
    P_FEWEST(rows), P_FEWEST(columns)>::type;

// Clang cannot convert a scalar and fill a matrix with it in one cast.
template <typename T, typename From>
using __with_scalar_of = typename __shaped<P_SCALAR_OF(T), __parts<From>::rows, __parts<From>::columns>::type;
#define P_AS(T, VALUE) (T)(__with_scalar_of<T, __decltype(VALUE)>)VALUE

// The result's type is looked up before the template is declared, so the template cannot call itself.
#define P_FORWARDS(...) -> __decltype(__VA_ARGS__) { return __VA_ARGS__; }
#define P_MIXED1(F, RULE)                                                                     \
  template <typename A, typename T = __common<__as_##RULE, A> > auto F(A a) P_FORWARDS(F(P_AS(T, a)))
#define P_MIXED2(F, RULE)                                                                     \
  template <typename A, typename B, typename T = __common<__as_##RULE, A, B> >                \
  auto F(A a, B b) P_FORWARDS(F(P_AS(T, a), P_AS(T, b)))
#define P_MIXED3(F, RULE)                                                                     \
  template <typename A, typename B, typename C, typename T = __common<__as_##RULE, A, B, C> > \
  auto F(A a, B b, C c) P_FORWARDS(F(P_AS(T, a), P_AS(T, b), P_AS(T, c)))

// Runs a statement for each I below N, with no loop left for an optimizer to unroll.
#define P_FOR(I, N, ...)                                                                      \
  { const int I = 0; __VA_ARGS__; }                                                           \
  if (N > 1) { const int I = 1 % N; __VA_ARGS__; }                                            \
  if (N > 2) { const int I = 2 % N; __VA_ARGS__; }                                            \
  if (N > 3) { const int I = 3 % N; __VA_ARGS__; }

// Without this form, clang would cut a matrix down to its first element.
#define P_M matrix<T, R, C>
#define P_MATRIX(F, PARAMETERS, SAMPLES, ELEMENTS)                                            \
  template <typename T, int R, int C, typename S = __decltype(F SAMPLES)>                     \
  matrix<S, R, C> F PARAMETERS {                                                              \
    matrix<S, R, C> result;                                                                   \
    P_FOR(i, R, P_FOR(j, C, result[i][j] = F ELEMENTS))                                       \
    return result;                                                                            \
  }
#define P_MATRIX1(F) P_MATRIX(F, (P_M a), ((T)0), (a[i][j]))
#define P_MATRIX2(F) P_MATRIX(F, (P_M a, P_M b), ((T)0, (T)0), (a[i][j], b[i][j]))
#define P_MATRIX3(F) P_MATRIX(F, (P_M a, P_M b, P_M c), ((T)0, (T)0, (T)0), (a[i][j], b[i][j], c[i][j]))

// All that a function of each component needs besides its exact overloads.
#define P_OTHERS1(F, RULE) P_MATRIX1(F) P_MIXED1(F, RULE)
#define P_OTHERS2(F, RULE) P_MATRIX2(F) P_MIXED2(F, RULE)
#define P_OTHERS3(F, RULE) P_MATRIX3(F) P_MIXED3(F, RULE)

#define P_MATH1(F, B) P_FLOATS(P_UNARY, F, B) P_OTHERS1(F, float)
#define P_MATH2(F, B) P_FLOATS(P_BINARY, F, B) P_OTHERS2(F, float)
#define P_LIBM(F) P_MATH1(F, elementwise_##F)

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

#include "hlsl/types.h"
#include "hlsl/bits.h"
#include "hlsl/math.h"
#include "hlsl/geometry.h"
#include "hlsl/threads.h"
#include "hlsl/atomics.h"

} // namespace hlsl

#pragma clang fp contract(off)

#endif
