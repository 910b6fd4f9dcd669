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

// sd^2 = factor^2 (spread^2 + least_spread^2) + least_sd^2, in the column's standard deviations.
typedef struct {
  double factor[ERROR_SIDES];
  double least_spread, least_sd;
} ErrorScale;

// Takes the values of at least two cells, their errors and their spreads, all in the column's
// standard deviations, and overwrites them.
INTERNAL ErrorScale error_scale_fit(Task *task, double *values, double *errors, double *spreads,
                                    int32_t count);

static inline double error_sd(const ErrorScale *scale, ErrorSide side, double spread) {
  double factor = scale->factor[side];
  double variance = spread * spread + scale->least_spread * scale->least_spread;
  return sqrt(factor * factor * variance + scale->least_sd * scale->least_sd);
}

#endif
