// What each row of a series was expected to be, and how far from that it may lie.
#ifndef OUTLIER_STATS_SERIES_BASELINE_H
#define OUTLIER_STATS_SERIES_BASELINE_H

#include "stats/series/periods.h"
#include "stats/series/readings.h"

#define SERIES_DEFAULT_K 5

// Three arrays with a value for each row.
typedef struct {
  double *expected, *low, *high;
} SeriesFences;

// The arrays are the arena's.
static inline SeriesFences allocate_fences(Task *task, int64_t count) {
  return (SeriesFences){arena_alloc(task, count, sizeof(double)),
                        arena_alloc(task, count, sizeof(double)),
                        arena_alloc(task, count, sizeof(double))};
}

static inline bool is_outside_fences(SeriesFences fences, int64_t row, double value) {
  return value < fences.low[row] || value > fences.high[row];
}

// How far a value is from the expected one, on a scale that puts the fences at -1 and 1.
static inline double margins_from_expected(SeriesFences fences, int64_t row, double value) {
  double expected = fences.expected[row];
  double margin = value < expected ? expected - fences.low[row] : fences.high[row] - expected;
  return value == expected && margin == 0 ? 0 : (value - expected) / margin;
}

// Fills the three arrays of `fences`, and returns the period of the strongest cycle, or NaN.
// The fences lie about `k` standard deviations of the noise away; they are NaN in a series too
// short to judge. `period` is that of the one cycle, NO_CYCLE or FIND_CYCLES.
INTERNAL double fit_baseline(Task *task, SeriesRows rows, double k, double period,
                             SeriesFences fences);

#endif
