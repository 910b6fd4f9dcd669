// The shape of a cycle, estimated at each time from the same phase of the cycles around it.
#ifndef OUTLIER_STATS_SERIES_CYCLE_H
#define OUTLIER_STATS_SERIES_CYCLE_H

#include "stats/series/series.h"

// Subtracts a trend too slow to follow the cycle: a line through the medians of whole periods.
// `detrended` may be the series' own values.
INTERNAL void remove_trend(Task *task, Series series, double period, double *detrended);

// How the peers of a row are combined.
typedef enum {
  MEDIAN_WITH_OWN, // withstands an outlier in one of three cycles, but shrinks the row's residual
  MEAN_OF_OTHERS   // a trimmed mean that leaves the row out; NaN for a row with no peers
} PeerAverage;

// The cycle's value at each row of a series that has no trend.
INTERNAL void estimate_cycle(Task *task, Series detrended, double period, PeerAverage average,
                             double *cycle);

// A few peers do not average their noise away. So in a cycle of many rows, this keeps only the
// share of the fine detail of `detrended` that recurs from one period to the next. `series` gives
// the times.
INTERNAL void shrink_detail(Task *task, Series series, double period, double *detrended,
                            double *scratch);

#endif
