// The triangle R of a QR factorisation of rows (y, x1, ...), grown a block of rows at a time.
// Its columns are 1, x1, ..., y: each less its value in one chosen row, and scaled by a power of 2.
#ifndef OUTLIER_STATS_REGRESSION_FACTOR_H
#define OUTLIER_STATS_REGRESSION_FACTOR_H

#include "base/task.h"

// A view of factor_doubles() doubles, so that factors are copied and stacked as plain memory.
typedef struct {
  int width;     // values in a row; R has one more column
  double *shift; // [width], in the order of a row
  double *scale; // [width], likewise
  double *r;     // [width + 1][width + 1]
} Factor;

static inline int64_t factor_doubles(int width) { return 2 * width + (width + 1) * (width + 1); }
static inline Factor factor_view(double *memory, int width) {
  return (Factor){width, memory, memory + width, memory + width + width};
}

// The column of R for a place in a row.
static inline int factor_column(int width, int place) { return place == 0 ? width : place; }
static inline double *factor_row(Factor factor, int row) {
  return factor.r + (ptrdiff_t)row * (factor.width + 1);
}

// The doubles of workspace that the functions below need.
enum { FACTOR_BLOCK = 128 };
static inline int64_t factor_workspace(int width) { return FACTOR_BLOCK * (int64_t)(width + 1); }

INTERNAL void factor_begin(Factor factor, const double *shift_row);

// Makes a row start with NaN unless all of it is finite, and says whether it is.
static inline bool mark_if_incomplete(double *row, int width) {
  bool complete = true;
  for (int i = 0; i < width; i++) complete &= fabs(row[i]) <= DBL_MAX;
  if (!complete) row[0] = NAN;
  return complete;
}

// Rows that start with NaN are skipped; all values of the others are finite.
INTERNAL void factor_add_rows(Task *task, Factor factor, const double *rows, int64_t count,
                              double *workspace);

// The two have the same shift.
INTERNAL void factor_merge(Factor into, Factor other, double *workspace);

// Zeroes a predictor's row of R, by folding what it held of later columns into the rows below.
INTERNAL void factor_drop(Factor factor, int column, double *workspace);

#endif
