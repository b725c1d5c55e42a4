// The rarer names of types, and what dxil-opt's rewrites of a source say about types.

//: min16* min10* min12*
// A type of minimum precision may always be wider.
#ifdef __HLSL_ENABLE_16_BIT
typedef int16_t min16int, min12int;
typedef uint16_t min16uint;
typedef half min16float, min10float;
#else
typedef int min16int, min12int;
typedef uint min16uint;
typedef float min16float, min10float;
#endif
P_SHAPES(min16float) P_SHAPES(min10float) P_SHAPES(min16int) P_SHAPES(min12int) P_SHAPES(min16uint)

//: dword*
P_SHAPES(dword)

//: __alignment
template <typename T> struct __alignment { enum { bytes = __alignof(T) }; };
template <typename T> struct __alignment<const T> : __alignment<T> {};
template <typename T, int N> struct __alignment<T[N]> : __alignment<T> {};
template <typename T, int N> struct __alignment<vector<T, N> > { enum { bytes = sizeof(T) }; };
template <typename T, int R, int C> struct __alignment<P_M> { enum { bytes = sizeof(T) }; };

//: __transposed
template <typename T> struct __transposed;
template <typename T, int R, int C> struct __transposed<P_M> { typedef matrix<T, C, R> type; };
template <typename T, int N> struct __transposed<T[N]> { typedef typename __transposed<T>::type type[N]; };

//: __boxed
template <typename T> struct __box { T value; };
template <typename T> __box<T> __boxed(T value) { __box<T> box; box.value = value; return box; }
