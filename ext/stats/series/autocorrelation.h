// Periods worth trying: the lags at which a series' changes resemble themselves.
#ifndef OUTLIER_STATS_SERIES_AUTOCORRELATION_H
#define OUTLIER_STATS_SERIES_AUTOCORRELATION_H

#include "stats/series/series.h"

// Writes at most `room` periods, and counts them. Some may repeat.
INTERNAL int autocorrelation_peaks(Task *task, Series series, double *periods, int room);

#endif
