// The robust standard deviation of a prediction's error. It follows the spread that the model gives
// for each cell, and is scaled to the errors that the model makes in the whole column.
#ifndef OUTLIER_STATS_IMPUTE_ERROR_SCALE_H
#define OUTLIER_STATS_IMPUTE_ERROR_SCALE_H

#include "base/task.h"

// Errors above and below the prediction are scaled apart, so that a long tail on one side is
// spared.
typedef enum { ERROR_BELOW, ERROR_ABOVE, ERROR_SIDES } ErrorSide;

static inline ErrorSide side_of_error(double error) {
  return error > 0 ? ERROR_ABOVE : ERROR_BELOW;
}

// What a model expects of its error in one cell.
typedef struct {
  double size;      // roughly, in the column's standard deviations
  double gap_share; // of the column's variance, unexplained because the row lacks predictors
} Spread;

// One side of the column's own distribution, about its median.
typedef struct {
  double sd;     // of a normal distribution that would reach as far
  double length; // how many times further its tail is expected to run on; at least 1
  double start;  // a twentieth of the column, at most, lies further out
} ColumnTail;

// Everything is in the column's standard deviations.
typedef struct {
  double factor[ERROR_SIDES];
  ColumnTail tail[ERROR_SIDES];
  // Without the values that equal the median, so that a column that is mostly 0 has a tail too.
  ColumnTail untied_tail[ERROR_SIDES];
  double least_spread, least_sd;
} ErrorScale;

// Takes the values of at least two cells, their errors and their spreads, all in the column's
// standard deviations, and overwrites the values and the errors.
INTERNAL ErrorScale error_scale_fit(Task *task, double *values, double *errors,
                                    const Spread *spreads, int32_t count);

INTERNAL double error_sd(const ErrorScale *scale, ErrorSide side, Spread spread);

#endif
