// How large the errors of prediction usually are, at each row.
#ifndef OUTLIER_STATS_SERIES_NOISE_H
#define OUTLIER_STATS_SERIES_NOISE_H

#include "stats/series/series.h"

// Every array has a value for each row.
typedef struct {
  int64_t count;
  double *errors; // NaN for a row that has none
  double *levels; // what was predicted
  double *floors; // the least deviation; positive
} Predictions;

// The standard deviation at each row, from the errors of the other rows: those nearby, and those at
// a similar level. With `heeds_spells`, a few rough rows around it raise it too.
INTERNAL void estimate_noise(Task *task, Predictions predictions, bool heeds_spells,
                             double *deviations);

#endif
