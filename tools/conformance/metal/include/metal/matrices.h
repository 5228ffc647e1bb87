#pragma once
#include "vectors.h"

namespace metal {

// Metal has no negation of a matrix, no inverse and no outer product.
template <int C, int R> struct matrix {
  typedef vec<float, R> column;
  column columns[C];

  matrix() = default;
  matrix(column a, column b) : columns{a, b} { static_assert(C == 2, "wrong number of columns"); }
  matrix(column a, column b, column c) : columns{a, b, c} { static_assert(C == 3, "wrong number of columns"); }
  matrix(column a, column b, column c, column d) : columns{a, b, c, d} { static_assert(C == 4, "wrong number of columns"); }

  column& operator[](long index) { if (index < 0 || index >= C) __builtin_trap(); return columns[index]; }
  const column& operator[](long index) const { return const_cast<matrix&>(*this)[index]; }
};

template <int C, int R> matrix<R, C> transpose(matrix<C, R> m) {
  matrix<R, C> result;
  for (int c = 0; c < C; c++) for (int r = 0; r < R; r++) result[r][c] = m[c][r];
  return result;
}

template <int C, int R> vec<float, R> operator*(matrix<C, R> m, vec<float, C> v) {
  vec<float, R> sum = m[0] * v[0];
  for (int c = 1; c < C; c++) sum += m[c] * v[c];
  return sum;
}

template <int C, int R> vec<float, C> operator*(vec<float, R> v, matrix<C, R> m) { return transpose(m) * v; }

template <int C, int K, int R> matrix<C, R> operator*(matrix<K, R> a, matrix<C, K> b) {
  matrix<C, R> result;
  for (int c = 0; c < C; c++) result[c] = a * b[c];
  return result;
}

template <int C, int R> matrix<C, R> operator*(matrix<C, R> m, float factor) {
  for (int c = 0; c < C; c++) m[c] *= factor;
  return m;
}

inline float determinant(matrix<2, 2> m) { return m[0].x * m[1].y - m[1].x * m[0].y; }

template <int N> float determinant(matrix<N, N> m) {
  float sum = 0;
  for (int skipped = 0; skipped < N; skipped++) {
    matrix<N - 1, N - 1> minor;
    for (int c = 0; c < N - 1; c++) for (int r = 0; r < N - 1; r++) minor[c][r] = m[c + (c >= skipped)][r + 1];
    sum += (skipped % 2 ? -1 : 1) * m[skipped].x * determinant(minor);
  }
  return sum;
}

#define MTL_MATRIX(R, C) typedef matrix<C, R> float##C##x##R;
MTL_SIZES(MTL_MATRIX, 2)
MTL_SIZES(MTL_MATRIX, 3)
MTL_SIZES(MTL_MATRIX, 4)

}  // namespace metal
