// Dense vectors, and square matrices that are stored by rows.
// These are inline, so that a VECTORIZED caller compiles them for its own vectors.
#ifndef OUTLIER_STATS_LINEAR_MATRIX_H
#define OUTLIER_STATS_LINEAR_MATRIX_H

#include "base/host.h"

// Four partial sums let the compiler vectorise it. The bytes of stored fits depend on their order.
static inline double dot_product(const double *a, const double *b, int count) {
  enum { LANES = 4 };
  double sums[LANES] = {0};
  int i = 0;
  for (; i + LANES <= count; i += LANES) {
    for (int lane = 0; lane < LANES; lane++) sums[lane] += a[i + lane] * b[i + lane];
  }
  for (; i < count; i++) sums[0] += a[i] * b[i];
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

// to += factor * from
static inline void add_multiple(double *restrict to, const double *restrict from, double factor,
                                int count) {
  for (int i = 0; i < count; i++) to[i] += factor * from[i];
}

static inline double *matrix_row(double *matrix, int size, int row) {
  return matrix + (ptrdiff_t)row * size;
}

// matrix += weight * x x'
static inline void add_outer_product(double *matrix, const double *x, double weight, int size) {
  for (int i = 0; i < size; i++) add_multiple(matrix_row(matrix, size, i), x, weight * x[i], size);
}

// out = matrix x, for a symmetric matrix.
static inline void multiply_symmetric(double *restrict out, const double *matrix, const double *x,
                                      int size) {
  for (int i = 0; i < size; i++) out[i] = 0;
  for (int i = 0; i < size; i++) add_multiple(out, matrix + (ptrdiff_t)i * size, x[i], size);
}

// Inverts a symmetric matrix in place, by Gauss-Jordan elimination. Returns false, and leaves
// nothing of use, unless it is positive definite; such a matrix needs no pivoting.
// For least squares use linear/factor.h, which does not square the condition number.
static inline bool invert_positive_definite(double *matrix, int size) {
  bool is_definite = true;
  for (int k = 0; k < size; k++) {
    double *pivot_row = matrix_row(matrix, size, k);
    is_definite &= pivot_row[k] > 0;
    double reciprocal = 1 / pivot_row[k];
    pivot_row[k] = 1;
    for (int j = 0; j < size; j++) pivot_row[j] *= reciprocal;
    for (int i = 0; i < size; i++) {
      if (i == k) continue;
      double *row = matrix_row(matrix, size, i);
      double factor = row[k];
      row[k] = 0;
      add_multiple(row, pivot_row, -factor, size);
    }
  }
  return is_definite;
}

#endif
