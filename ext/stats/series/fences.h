// The expected value of each row of a decomposed series, and the fences around it.
#ifndef OUTLIER_STATS_SERIES_FENCES_H
#define OUTLIER_STATS_SERIES_FENCES_H

#include "stats/series/decomposition.h"

// Three arrays with a value for each row.
typedef struct {
  double *expected, *low, *high;
} SeriesFences;

static inline bool is_outside_fences(SeriesFences fences, int64_t row, double value) {
  return value < fences.low[row] || value > fences.high[row];
}

// Moves a row's fences out, where needed, to take in centre - margin to centre + margin.
static inline void widen_fences(SeriesFences fences, int64_t row, double centre, double margin) {
  fences.low[row] = min_real(fences.low[row], centre - margin);
  fences.high[row] = max_real(fences.high[row], centre + margin);
}

// Fences `k` standard deviations wide, on the transformed scale. It revises the suspects.
INTERNAL void draw_fences(Task *task, Decomposition *parts, double k, SeriesFences fences);

#endif
