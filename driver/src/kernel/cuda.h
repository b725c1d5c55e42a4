// What CUDA's compiler declares before every source, on top of clang's own device headers.
#pragma clang system_header

#define __CUDACC__ 1
#define CUDA_VERSION 10020

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __grid_constant__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

#include <float.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>

typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;

#define DXIL_BOTH static __forceinline__ __host__ __device__
#define DXIL_DEVICE static __forceinline__ __device__

// Vectors of two and of four are aligned to their size, up to 16 bytes.
#define DXIL_VECTORS(name, T)                                                                      \
  struct name##1 { T x; };                                                                         \
  struct __align__(2 * sizeof(T)) name##2 { T x, y; };                                             \
  struct name##3 { T x, y, z; };                                                                   \
  struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };                  \
  DXIL_BOTH name##1 make_##name##1(T x) { return {x}; }                                            \
  DXIL_BOTH name##2 make_##name##2(T x, T y) { return {x, y}; }                                    \
  DXIL_BOTH name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                            \
  DXIL_BOTH name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
DXIL_VECTORS(char, signed char)
DXIL_VECTORS(uchar, unsigned char)
DXIL_VECTORS(short, short)
DXIL_VECTORS(ushort, unsigned short)
DXIL_VECTORS(int, int)
DXIL_VECTORS(uint, unsigned)
DXIL_VECTORS(long, long)
DXIL_VECTORS(ulong, unsigned long)
DXIL_VECTORS(longlong, long long)
DXIL_VECTORS(ulonglong, unsigned long long)
DXIL_VECTORS(float, float)
DXIL_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  __host__ __device__ constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ constexpr operator uint3() const { return {x, y, z}; }
};

#include <__clang_cuda_builtin_vars.h>

#define DXIL_CONVERSIONS(name)                                                                     \
  __device__ inline __cuda_builtin_##name##_t::operator dim3() const { return {x, y, z}; }         \
  __device__ inline __cuda_builtin_##name##_t::operator uint3() const { return {x, y, z}; }
DXIL_CONVERSIONS(threadIdx)
DXIL_CONVERSIONS(blockIdx)
DXIL_CONVERSIONS(blockDim)
DXIL_CONVERSIONS(gridDim)

extern "C" {
// Host code is only parsed. Clang turns a launch into a call to one of these.
int cudaConfigureCall(dim3 grid, dim3 block, size_t shared = 0, void *stream = nullptr);
int __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared = 0, void *stream = nullptr);
// The compiler refuses these, and says where they are called.
__device__ int printf(const char *format, ...);
__device__ void *malloc(size_t size);
__device__ void free(void *pointer);
// C's `assert` calls this.
__device__ inline __attribute__((noreturn)) void __assert_fail(const char *, const char *, unsigned, const char *) {
  __builtin_trap();
}
}

#include <__clang_cuda_libdevice_declares.h>

#include <__clang_cuda_device_functions.h>

// A source may still include math.h, since a system header may define a macro again.
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#undef INFINITY
#define INFINITY __builtin_inff()
#undef NAN
#define NAN __builtin_nanf("")
#define M_E 2.718281828459045
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476

#include <__clang_cuda_math.h>

#include <__clang_cuda_intrinsics.h>

// C++ has each function of doubles for floats too. Integers and mixed types are taken as doubles.
#define DXIL_NUMBER(T) char (*)[__is_arithmetic(T) ? 1 : -1] = nullptr
#define DXIL_UNARY(name)                                                                           \
  DXIL_DEVICE auto name(float x) { return name##f(x); }                                            \
  template <class X, DXIL_NUMBER(X)> DXIL_DEVICE auto name(X x) { return name(double(x)); }
#define DXIL_BINARY(name)                                                                          \
  DXIL_DEVICE float name(float x, float y) { return name##f(x, y); }                               \
  template <class X, class Y, DXIL_NUMBER(X), DXIL_NUMBER(Y)> DXIL_DEVICE double name(X x, Y y) {  \
    return name(double(x), double(y));                                                             \
  }
DXIL_UNARY(acos) DXIL_UNARY(acosh) DXIL_UNARY(asin) DXIL_UNARY(asinh) DXIL_UNARY(atan)
DXIL_UNARY(atanh) DXIL_UNARY(cbrt) DXIL_UNARY(ceil) DXIL_UNARY(cos) DXIL_UNARY(cosh)
DXIL_UNARY(cospi) DXIL_UNARY(erf) DXIL_UNARY(erfc) DXIL_UNARY(exp) DXIL_UNARY(exp10)
DXIL_UNARY(exp2) DXIL_UNARY(expm1) DXIL_UNARY(fabs) DXIL_UNARY(floor) DXIL_UNARY(lgamma)
DXIL_UNARY(log) DXIL_UNARY(log10) DXIL_UNARY(log1p) DXIL_UNARY(log2) DXIL_UNARY(logb)
DXIL_UNARY(nearbyint) DXIL_UNARY(rint) DXIL_UNARY(round) DXIL_UNARY(rsqrt) DXIL_UNARY(sin)
DXIL_UNARY(sinh) DXIL_UNARY(sinpi) DXIL_UNARY(sqrt) DXIL_UNARY(tan) DXIL_UNARY(tanh)
DXIL_UNARY(tgamma) DXIL_UNARY(trunc) DXIL_UNARY(erfcinv) DXIL_UNARY(erfcx) DXIL_UNARY(erfinv)
DXIL_UNARY(ilogb) DXIL_UNARY(llrint) DXIL_UNARY(llround) DXIL_UNARY(lrint) DXIL_UNARY(lround)
DXIL_UNARY(normcdf) DXIL_UNARY(normcdfinv) DXIL_UNARY(rcbrt)
DXIL_BINARY(atan2) DXIL_BINARY(copysign) DXIL_BINARY(fdim) DXIL_BINARY(fmax) DXIL_BINARY(fmin)
DXIL_BINARY(fmod) DXIL_BINARY(hypot) DXIL_BINARY(nextafter) DXIL_BINARY(pow) DXIL_BINARY(remainder)
DXIL_DEVICE float fma(float x, float y, float z) { return fmaf(x, y, z); }
DXIL_DEVICE float frexp(float x, int *n) { return frexpf(x, n); }
DXIL_DEVICE float ldexp(float x, int n) { return ldexpf(x, n); }
DXIL_DEVICE float scalbn(float x, int n) { return scalbnf(x, n); }
DXIL_DEVICE float modf(float x, float *whole) { return modff(x, whole); }
DXIL_DEVICE float remquo(float x, float y, int *n) { return remquof(x, y, n); }
DXIL_DEVICE void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
DXIL_DEVICE void sincospi(float x, float *sine, float *cosine) { sincospif(x, sine, cosine); }
DXIL_DEVICE double min(float x, double y) { return fmin(x, y); }
DXIL_DEVICE double min(double x, float y) { return fmin(x, y); }
DXIL_DEVICE double max(float x, double y) { return fmax(x, y); }
DXIL_DEVICE double max(double x, float y) { return fmax(x, y); }
DXIL_DEVICE float pow(float x, int n) { return powif(x, n); }
DXIL_DEVICE double pow(double x, int n) { return powi(x, n); }
DXIL_DEVICE float abs(float x) { return fabsf(x); }
DXIL_DEVICE double abs(double x) { return fabs(x); }
DXIL_DEVICE long abs(long x) { return labs(x); }
DXIL_DEVICE long long abs(long long x) { return llabs(x); }

#define DXIL_FLOAT(T)                                                                              \
  DXIL_DEVICE T min(T x, T y) { return fmin(x, y); }                                               \
  DXIL_DEVICE T max(T x, T y) { return fmax(x, y); }                                               \
  DXIL_DEVICE bool isnan(T x) { return __builtin_isnan(x); }                                       \
  DXIL_DEVICE bool isinf(T x) { return __builtin_isinf(x); }                                       \
  DXIL_DEVICE bool isfinite(T x) { return __builtin_isfinite(x); }                                 \
  DXIL_DEVICE bool signbit(T x) { return __builtin_signbit(x); }                                   \
  DXIL_DEVICE T atomicAdd(T *at, T x) { return __atomic_fetch_add(at, x, __ATOMIC_RELAXED); }
DXIL_FLOAT(float)
DXIL_FLOAT(double)

#define DXIL_EXTREMES(R, X, Y)                                                                     \
  DXIL_DEVICE R min(X x, Y y) { return (R)x < (R)y ? (R)x : (R)y; }                                \
  DXIL_DEVICE R max(X x, Y y) { return (R)x > (R)y ? (R)x : (R)y; }
#define DXIL_WITH_UNSIGNED(T)                                                                      \
  DXIL_EXTREMES(unsigned T, unsigned T, unsigned T)                                                \
  DXIL_EXTREMES(unsigned T, unsigned T, T)                                                         \
  DXIL_EXTREMES(unsigned T, T, unsigned T)
DXIL_WITH_UNSIGNED(int)
DXIL_WITH_UNSIGNED(long)
DXIL_WITH_UNSIGNED(long long)
DXIL_EXTREMES(long, long, long)
DXIL_EXTREMES(long long, long long, long long)

#define DXIL_ATOMIC(T, name, builtin)                                                              \
  DXIL_DEVICE T atomic##name(T *at, T x) { return __atomic_##builtin(at, x, __ATOMIC_RELAXED); }
#define DXIL_ATOMICS(T)                                                                            \
  DXIL_ATOMIC(T, Add, fetch_add) DXIL_ATOMIC(T, Sub, fetch_sub) DXIL_ATOMIC(T, Exch, exchange_n)   \
  DXIL_ATOMIC(T, Min, fetch_min) DXIL_ATOMIC(T, Max, fetch_max) DXIL_ATOMIC(T, And, fetch_and)     \
  DXIL_ATOMIC(T, Or, fetch_or) DXIL_ATOMIC(T, Xor, fetch_xor)                                      \
  DXIL_DEVICE T atomicCAS(T *at, T old, T x) {                                                     \
    __atomic_compare_exchange_n(at, &old, x, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);           \
    return old;                                                                                    \
  }
DXIL_ATOMICS(int)
DXIL_ATOMICS(unsigned)
DXIL_ATOMICS(long long)
DXIL_ATOMICS(unsigned long long)
DXIL_DEVICE float atomicExch(float *at, float x) {
  return __int_as_float(atomicExch(reinterpret_cast<int *>(at), __float_as_int(x)));
}
DXIL_DEVICE unsigned atomicInc(unsigned *at, unsigned last) { return __uAtomicInc(at, last); }
DXIL_DEVICE unsigned atomicDec(unsigned *at, unsigned last) { return __uAtomicDec(at, last); }

// A relaxed atomic of Direct3D's has no scope.
#define DXIL_SCOPED(name)                                                                          \
  template <class... A> DXIL_DEVICE auto name##_block(A... rest) { return name(rest...); }         \
  template <class... A> DXIL_DEVICE auto name##_system(A... rest) { return name(rest...); }
DXIL_SCOPED(atomicAdd) DXIL_SCOPED(atomicSub) DXIL_SCOPED(atomicExch) DXIL_SCOPED(atomicMin)
DXIL_SCOPED(atomicMax) DXIL_SCOPED(atomicAnd) DXIL_SCOPED(atomicOr) DXIL_SCOPED(atomicXor)
DXIL_SCOPED(atomicCAS) DXIL_SCOPED(atomicInc) DXIL_SCOPED(atomicDec)

DXIL_DEVICE int __dp4a(int x, int y, int sum) {
  asm("dp4a.s32.s32 %0, %1, %2, %3;" : "=r"(sum) : "r"(x), "r"(y), "r"(sum));
  return sum;
}
DXIL_DEVICE unsigned __dp4a(unsigned x, unsigned y, unsigned sum) {
  asm("dp4a.u32.u32 %0, %1, %2, %3;" : "=r"(sum) : "r"(x), "r"(y), "r"(sum));
  return sum;
}

#undef DXIL_ATOMIC
#undef DXIL_ATOMICS
#undef DXIL_BINARY
#undef DXIL_BOTH
#undef DXIL_CONVERSIONS
#undef DXIL_DEVICE
#undef DXIL_EXTREMES
#undef DXIL_FLOAT
#undef DXIL_NUMBER
#undef DXIL_SCOPED
#undef DXIL_UNARY
#undef DXIL_VECTORS
#undef DXIL_WITH_UNSIGNED
