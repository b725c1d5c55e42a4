// Atomic operations, and the places that dxil-opt's rewrites of a source give them.

//: __beside
// HLSL cannot spell a pointer's type, but can name the type of a sample's address.
template <typename Place, typename T> struct __beside { static T sample; };
template <typename Place, typename T> struct __beside<groupshared Place, T> { static groupshared T sample; };

//: InterlockedAdd InterlockedAnd InterlockedOr InterlockedXor InterlockedMin InterlockedMax
//: InterlockedExchange InterlockedCompareExchange InterlockedCompareStore
//: InterlockedCompareExchangeFloatBitwise InterlockedCompareStoreFloatBitwise
// These are macros, because an HLSL function gets a copy of its argument and never its address.
// Each argument is evaluated once. The type of DEST decides the width, and whether it is signed.
// The macros that they expand to outlive the prelude, and so have reserved names.
#pragma clang diagnostic ignored "-Watomic-alignment"
#pragma clang diagnostic ignored "-Wunevaluated-expression"
#define __HLSL_FETCH(OP, DEST, VALUE, ...)                                                         \
  (void)(__VA_OPT__((__VA_ARGS__) =)                                                          \
             __atomic_fetch_##OP(__builtin_addressof(DEST), VALUE, __ATOMIC_RELAXED))
#define InterlockedAdd(DEST, VALUE, ...) __HLSL_FETCH(add, DEST, VALUE, __VA_ARGS__)
#define InterlockedAnd(DEST, VALUE, ...) __HLSL_FETCH(and, DEST, VALUE, __VA_ARGS__)
#define InterlockedOr(DEST, VALUE, ...) __HLSL_FETCH(or, DEST, VALUE, __VA_ARGS__)
#define InterlockedXor(DEST, VALUE, ...) __HLSL_FETCH(xor, DEST, VALUE, __VA_ARGS__)
#define InterlockedMin(DEST, VALUE, ...) __HLSL_FETCH(min, DEST, VALUE, __VA_ARGS__)
#define InterlockedMax(DEST, VALUE, ...) __HLSL_FETCH(max, DEST, VALUE, __VA_ARGS__)

// For an exchange, DEST is seen as an unsigned integer of its own size, so that floats work too.
template <typename T> struct __bits_of { typedef __make_unsigned(T) type; };
template <> struct __bits_of<float> { typedef uint type; };
#define __HLSL_TYPE(DEST) __decltype(+(DEST))
#define __HLSL_UNSIGNED_TYPE(DEST) typename ::hlsl::__bits_of<__HLSL_TYPE(DEST)>::type
#define __HLSL_BITS(DEST, VALUE) __builtin_bit_cast(__HLSL_UNSIGNED_TYPE(DEST), (__HLSL_TYPE(DEST))(VALUE))

#define __HLSL_POINTER(PLACE, T) __decltype(__builtin_addressof(::hlsl::__beside<PLACE, T>::sample))
#define __HLSL_ADDRESS(DEST)                                                                       \
  __builtin_bit_cast(__HLSL_POINTER(__typeof__(DEST), __HLSL_UNSIGNED_TYPE(DEST)), __builtin_addressof(DEST))

// clang's builtins for this either add barriers, or branch on the result.
#define P_DECLARE_SWAP_IF(PLACE, T, SPACE)                                                    \
  T __swap_if(__HLSL_POINTER(PLACE, T), T, T) P_CALLS("interlocked.compare.exchange." P_SCALAR_##T SPACE);
P_DECLARE_SWAP_IF(int, uint, ".p0") P_DECLARE_SWAP_IF(groupshared int, uint, ".p3")
P_DECLARE_SWAP_IF(int, uint64_t, ".p0") P_DECLARE_SWAP_IF(groupshared int, uint64_t, ".p3")
#define __HLSL_SWAP_IF(DEST, COMPARE, VALUE)                                                       \
  ::hlsl::__swap_if(__HLSL_ADDRESS(DEST), __HLSL_BITS(DEST, COMPARE), __HLSL_BITS(DEST, VALUE))

#define InterlockedExchange(DEST, VALUE, ...)                                                 \
  (void)(__VA_OPT__((__VA_ARGS__) =) __builtin_bit_cast(                                      \
      __HLSL_TYPE(DEST), __atomic_exchange_n(__HLSL_ADDRESS(DEST), __HLSL_BITS(DEST, VALUE), __ATOMIC_RELAXED)))
#define InterlockedCompareExchange(DEST, COMPARE, VALUE, ORIGINAL)                            \
  (void)((ORIGINAL) = __builtin_bit_cast(__HLSL_TYPE(DEST), __HLSL_SWAP_IF(DEST, COMPARE, VALUE)))
#define InterlockedCompareStore(DEST, COMPARE, VALUE) (void)__HLSL_SWAP_IF(DEST, COMPARE, VALUE)
#define InterlockedCompareExchangeFloatBitwise InterlockedCompareExchange
#define InterlockedCompareStoreFloatBitwise InterlockedCompareStore

//: __word_at __signed_like __element
template <typename Word, typename Value> struct __signed_like { typedef Word type; };
template <typename Word> struct __signed_like<Word, int> { typedef __make_signed(Word) type; };
template <typename Word> struct __signed_like<Word, int64_t> { typedef __make_signed(Word) type; };

// HLSL cannot spell a reference's type either, but a buffer's element has it.
template <typename T> struct __element { static RWStructuredBuffer<T> sample; };
template <typename T, typename Bytes>
auto __word_at(Bytes buffer, uint at) -> __decltype(__element<T>::sample[0]) {
  _Static_assert(__is_same(Bytes, RWByteAddressBuffer), "only a RWByteAddressBuffer has atomic methods");
#if __clang_major__ > 22
  typedef __decltype(__builtin_addressof(__element<T>::sample[0])) Pointer;
  return __builtin_hlsl_resource_getpointer_typed(buffer.__handle, at, (Pointer)0)[0];
#else
  _Static_assert(sizeof(T) == 0, "the methods of a byte-address buffer need clang 23");
#endif
}

//: __component_at
template <typename Place, typename T> struct __component_of { typedef __decltype(__element<T>::sample[0]) type; };
template <typename Place, typename T> struct __component_of<groupshared Place, T> {
  typedef __decltype((__beside<groupshared Place, T>::sample)) type;
};
template <typename Pointer> auto __component_at(Pointer whole, uint index)
    -> typename __component_of<__typeof__(whole[0]), __decltype(+whole[0][0])>::type {
  typedef __decltype(__builtin_addressof(__component_at(whole, index))) First;
  return __builtin_bit_cast(First, whole)[index];
}
