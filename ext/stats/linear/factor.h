// The triangle R of a QR factorisation of rows (y, x1, ...), updated a block of rows at a time.
// The columns of R are the intercept, x1, ..., and last y. A value v enters as (v - shift) * scale.
// The shift is one of the rows, so a column far from zero loses no digits. The scale is a power of
// 2, so squares neither overflow nor vanish.
#ifndef OUTLIER_STATS_LINEAR_FACTOR_H
#define OUTLIER_STATS_LINEAR_FACTOR_H

#include "base/task.h"

// A view of factor_doubles() doubles, so that factors are copied and stacked as plain memory.
typedef struct {
  int width;     // values in a row; R has one more column, for the intercept
  double *shift; // [width], in the order of a row
  double *scale; // [width], in the order of a row
  double *r;     // [width + 1][width + 1]
} Factor;

static inline int64_t factor_doubles(int width) { return 2 * width + (width + 1) * (width + 1); }

static inline Factor factor_view(double *memory, int width) {
  double *scale = memory + width;
  return (Factor){.width = width, .shift = memory, .scale = scale, .r = scale + width};
}

// The column of R that holds row[place]: y is first in a row, and last in R.
static inline int factor_column(int width, int place) { return place == 0 ? width : place; }

static inline double *factor_row(Factor factor, int row) {
  return factor.r + (ptrdiff_t)row * (factor.width + 1);
}

// The most rows in a block.
enum { FACTOR_BLOCK = 128 };

// The doubles of workspace that the functions below need.
static inline int64_t factor_workspace(int width) { return FACTOR_BLOCK * (int64_t)(width + 1); }

// Starts a factor of no rows. The values of `shift_row` are finite.
INTERNAL void factor_begin(Factor factor, const double *shift_row);

// Returns true if all of a row's values are finite. Otherwise marks the row, with NaN in row[0].
static inline bool mark_if_incomplete(double *row, int width) {
  bool complete = true;
  for (int i = 0; i < width; i++) complete &= fabs(row[i]) <= DBL_MAX;
  if (!complete) row[0] = NAN;
  return complete;
}

// Skips the rows that are marked as incomplete. All values of the others are finite.
INTERNAL void factor_add_rows(Task *task, Factor factor, const double *rows, int64_t count,
                              double *workspace);

// A block is a workspace that holds rows column after column, in the order of R's columns.
static inline double *factor_block_column(double *block, int column) {
  return block + (ptrdiff_t)column * FACTOR_BLOCK;
}

// Adds rows that the caller has shifted, scaled and multiplied by the square roots of their
// weights. The block is overwritten.
INTERNAL void factor_add_block(Factor factor, double *block, int rows);

// Adds the rows of `other` to `into`. Both began with the same shift.
INTERNAL void factor_merge(Factor into, Factor other, double *workspace);

// Changes the shift, so that factors that began apart can be merged.
INTERNAL void factor_reshift(Factor factor, const double *shift_row);

// Takes a predictor out of the model. Its row of R becomes zero, and what that row held of later
// columns moves into the rows below.
INTERNAL void factor_drop(Factor factor, int column, double *workspace);

#endif
