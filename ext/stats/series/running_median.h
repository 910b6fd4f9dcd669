// A first estimate of the level, which withstands outliers and keeps shifts sharp.
#ifndef OUTLIER_STATS_SERIES_RUNNING_MEDIAN_H
#define OUTLIER_STATS_SERIES_RUNNING_MEDIAN_H

#include "stats/series/series.h"

// The longest run of bad rows that is not taken for a change of level.
enum { LONGEST_RUN = 9 };

// The median of the rows within LONGEST_RUN of each row, short of any long gap. No value is NaN.
INTERNAL void running_median(Task *task, Series series, double *medians);

#endif
