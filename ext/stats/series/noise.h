// How large the errors of prediction usually are, at each row.
#ifndef OUTLIER_STATS_SERIES_NOISE_H
#define OUTLIER_STATS_SERIES_NOISE_H

#include "stats/series/series.h"

// A quantile of the sizes of errors, and its value for a standard normal distribution.
typedef struct {
  double share, normal_size;
} NoiseQuantile;

// It stays among the good rows when a quarter are bad.
#define UPPER_QUARTILE ((NoiseQuantile){0.75, 1.150})

// The standard deviation of errors about 0, ignoring NaN.
static inline double robust_deviation(Task *task, const double *errors, int64_t count,
                                      NoiseQuantile quantile) {
  return sampled_size_quantile(task, errors, count, quantile.share) / quantile.normal_size;
}

// The standard deviation at each row, from the errors at similar levels and at nearby rows. Errors
// that are NaN are ignored.
INTERNAL void estimate_noise(Task *task, const double *errors, const double *levels, int64_t count,
                             NoiseQuantile quantile, double *deviations);

#endif
