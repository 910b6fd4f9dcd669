// What each row of a series was expected to be, and how far from that it may lie.
#ifndef OUTLIER_STATS_SERIES_BASELINE_H
#define OUTLIER_STATS_SERIES_BASELINE_H

#include "stats/series/fences.h"
#include "stats/series/readings.h"

#define SERIES_DEFAULT_K 4.5

// Fills the three arrays of `fences`, and returns the period of the strongest cycle, or NaN.
// The fences lie about `k` standard deviations of the noise away; they are NaN in a series too
// short to judge. `period` is that of the one cycle, NO_CYCLE or FIND_CYCLES.
INTERNAL double fit_baseline(Task *task, SeriesRows rows, double k, double period,
                             SeriesFences fences);

#endif
