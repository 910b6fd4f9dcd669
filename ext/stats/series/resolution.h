// The smallest change that a sensor reports.
#ifndef OUTLIER_STATS_SERIES_RESOLUTION_H
#define OUTLIER_STATS_SERIES_RESOLUTION_H

#include "stats/series/series.h"

// Of finite values, in their order. For continuous ones it is a small part of their noise, or 0.
INTERNAL double sensor_resolution(Task *task, const double *values, int64_t count);

#endif
