// Functions of whole vectors and matrices.

//: dot
#define P_DOT(T, N, ...) P_IS(hlsl_dot) T dot(T##N, T##N);
P_INTEGERS(P_DOT) P_FLOATS(P_DOT) P_DOT(double, ) P_MIXED2(dot, number)

//: dot2add dot4add_i8packed dot4add_u8packed
inline float dot2add(half2 a, half2 b, float sum) { return __builtin_dx_dot2add(a, b, sum); }
P_IS(hlsl_dot4add_i8packed) int dot4add_i8packed(uint, uint, int);
P_IS(hlsl_dot4add_u8packed) uint dot4add_u8packed(uint, uint, uint);

//: cross normalize
P_BINARY(half, 3, cross, hlsl_crossf16) P_BINARY(float, 3, cross, hlsl_crossf32)
template <typename A, typename B, typename T = vector<typename __parts<__common<__as_float, A, B> >::scalar, 3> >
T cross(A a, B b) { return cross((T)a, (T)b); }
P_FLOATS(P_UNARY, normalize, hlsl_normalize) P_MIXED1(normalize, float)

//: length distance
#define P_LENGTH(T, N, ...) inline T length(T##N v) { return sqrt(dot(v, v)); }
#define P_DISTANCE(T, N, ...) inline T distance(T##N a, T##N b) { return length(a - b); }
inline half length(half x) { return abs(x); }
inline float length(float x) { return abs(x); }
P_VECTORS(P_LENGTH, half) P_VECTORS(P_LENGTH, float) P_FLOATS(P_DISTANCE)
P_MIXED1(length, float) P_MIXED2(distance, float)

//: reflect refract faceforward
#define P_RAYS(T, N, ...)                                                                     \
  inline T##N reflect(T##N ray, T##N normal) { return ray - (T)2 * normal * dot(ray, normal); } \
  inline T##N refract(T##N ray, T##N normal, T eta) {                                         \
    T cosIn = dot(normal, ray);                                                               \
    T cosOutSquared = (T)1 - eta * eta * ((T)1 - cosIn * cosIn);                              \
    T##N bent = eta * ray - (eta * cosIn + sqrt(cosOutSquared)) * normal;                     \
    return select(cosOutSquared < (T)0, (T##N)0, bent);                                       \
  }                                                                                           \
  inline T##N faceforward(T##N normal, T##N ray, T##N reference) {                            \
    return select(dot(ray, reference) < (T)0, normal, (T##N)-normal);                         \
  }
P_FLOATS(P_RAYS) P_MIXED2(reflect, float) P_MIXED3(faceforward, float)

//: lit
#define P_LIT(T)                                                                              \
  inline T##4 lit(T toLight, T toHalfway, T shininess) {                                      \
    bool unlit = toLight < (T)0;                                                              \
    T highlight = exp(log(toHalfway) * shininess);                                            \
    T specular = select(or(unlit, toHalfway < (T)0), (T)0, highlight);                        \
    return T##4((T)1, select(unlit, (T)0, toLight), specular, (T)1);                          \
  }
P_LIT(half) P_LIT(float) P_MIXED3(lit, float)

//: dst
#define P_DST(T) inline T##4 dst(T##4 a, T##4 b) { return T##4((T)1, a.y * b.y, a.z, b.w); }
P_DST(half) P_DST(float) P_DST(double)

//: mul transpose determinant
template <typename T, int R, int C> matrix<T, C, R> transpose(matrix<T, R, C> m) {
  matrix<T, C, R> result;
  P_FOR(r, R, P_FOR(c, C, result[c][r] = m[r][c]))
  return result;
}

// Where the inner sizes differ, the larger operand is cut down.
#define P_PRODUCT(...) template <typename A, typename B, __VA_ARGS__, typename T = typename __wider<A, B>::type>
#define P_SUM(M, N, LEFT, RIGHT)                                                              \
  const int count = M < N ? M : N;                                                            \
  T sum;                                                                                      \
  P_FOR(k, count, sum = k ? sum + (T)LEFT * (T)RIGHT : (T)LEFT * (T)RIGHT)

P_PRODUCT(int N, int R, int C) vector<T, C> mul(vector<A, N> v, matrix<B, R, C> m) {
  vector<T, C> result;
  P_FOR(c, C, P_SUM(N, R, v[k], m[k][c]) result[c] = sum)
  return result;
}
P_PRODUCT(int R, int C, int N) vector<T, R> mul(matrix<A, R, C> m, vector<B, N> v) {
  return mul(v, transpose(m));
}
P_PRODUCT(int R, int M, int N, int C) matrix<T, R, C> mul(matrix<A, R, M> a, matrix<B, N, C> b) {
  matrix<T, R, C> result;
  P_FOR(r, R, P_FOR(c, C, P_SUM(M, N, a[r][k], b[k][c]) result[r][c] = sum))
  return result;
}
P_PRODUCT(int M, int N) T mul(vector<A, M> a, vector<B, N> b) {
  P_SUM(M, N, a[k], b[k])
  return sum;
}
template <typename A, typename B, typename T = __common<__as_number, A, B> >
typename __only_if<__is_arithmetic(A) || __is_arithmetic(B), T>::type mul(A a, B b) {
  return (__with_scalar_of<T, A>)a * (__with_scalar_of<T, B>)b;
}

#define P_MINOR(R, A, B) (m[R][A] * m[R + 1][B] - m[R][B] * m[R + 1][A])
template <typename T> T determinant(matrix<T, 1, 1> m) { return m[0][0]; }
template <typename T> T determinant(matrix<T, 2, 2> m) { return P_MINOR(0, 0, 1); }
template <typename T> T determinant(matrix<T, 3, 3> m) {
  return m[0][0] * P_MINOR(1, 1, 2) - m[0][1] * P_MINOR(1, 0, 2) + m[0][2] * P_MINOR(1, 0, 1);
}
template <typename T> T determinant(matrix<T, 4, 4> m) {
  return P_MINOR(0, 0, 1) * P_MINOR(2, 2, 3) - P_MINOR(0, 0, 2) * P_MINOR(2, 1, 3) +
         P_MINOR(0, 0, 3) * P_MINOR(2, 1, 2) + P_MINOR(0, 1, 2) * P_MINOR(2, 0, 3) -
         P_MINOR(0, 1, 3) * P_MINOR(2, 0, 2) + P_MINOR(0, 2, 3) * P_MINOR(2, 0, 1);
}

//: __each*
#define P_OPERATION(NAME, RESULT, OP)                                                         \
  struct __each_##NAME { template <typename T> static RESULT apply(T a, T b) { return a OP b; } };
P_OPERATION(add, T, +) P_OPERATION(subtract, T, -) P_OPERATION(multiply, T, *)
P_OPERATION(divide, T, /) P_OPERATION(remainder, T, %) P_OPERATION(left, T, <<) P_OPERATION(right, T, >>)
P_OPERATION(and, T, &) P_OPERATION(or, T, |) P_OPERATION(xor, T, ^)
P_OPERATION(equal, int, ==) P_OPERATION(unequal, int, !=) P_OPERATION(less, int, <)
P_OPERATION(greater, int, >) P_OPERATION(at_most, int, <=) P_OPERATION(at_least, int, >=)

template <typename T, int R, int C> T __element_of(P_M m, int i, int j) { return m[i][j]; }
template <typename T> typename __only_if<__is_arithmetic(T), T>::type __element_of(T x, int, int) { return x; }
template <typename Operation, typename A, typename B, typename M = __common<__as_number, A, B>,
          typename T = P_SCALAR_OF(M), int R = __parts<M>::rows, int C = __parts<M>::columns,
          typename S = __decltype(Operation::apply((T)0, (T)0))>
matrix<S, R, C> __each(A a, B b) {
  matrix<S, R, C> result;
  P_FOR(i, R, P_FOR(j, C, result[i][j] = Operation::apply((T)__element_of(a, i, j), (T)__element_of(b, i, j))))
  return result;
}

//: __increment
template <typename T> T __increment(inout T value, int by, bool givesNew) {
  T old = value;
  value = old + (P_SCALAR_OF(T))by;
  if (givesNew) return value;
  return old;
}

//: __update __updated
template <typename Operation, typename A, typename B, typename T = __common<__as_number, A, B> >
A __updated(A value, B other) { return (A)Operation::apply((T)value, P_AS(T, other)); }
template <typename Operation, typename A, typename B> A __update(inout A value, B other) {
  return value = __updated<Operation, A>(value, other);
}
