// Counting distinct numbers.
#ifndef OUTLIER_STATS_DISTINCT_H
#define OUTLIER_STATS_DISTINCT_H

#include "base/task.h"

// NaN is no number, and -0 is 0.
INTERNAL int64_t count_distinct(Task *task, const double *values, int64_t count);

#endif
