// Stretches that are much longer than usual: with no readings, or with one value.
#ifndef OUTLIER_STATS_SERIES_STRETCHES_H
#define OUTLIER_STATS_SERIES_STRETCHES_H

#include "stats/series/event_list.h"
#include "stats/series/series.h"

// No value of the series is NaN.
INTERNAL void find_gaps(Task *task, Series series, bool is_local_time, EventList *events);
INTERNAL void find_flats(Task *task, Series series, EventList *events);

#endif
