// Counters, such as a meter's total: series that hardly ever fall.
#ifndef OUTLIER_STATS_SERIES_COUNTER_H
#define OUTLIER_STATS_SERIES_COUNTER_H

#include "stats/series/baseline.h"
#include "stats/series/event_list.h"

INTERNAL bool is_counter(Task *task, Series series);

// Moves the fences so that a reading is an outlier if it is out of order with those on both sides,
// and not otherwise, and holds each expected value between those.
INTERNAL void fence_counter(Task *task, const Readings *readings, double k, SeriesFences fences);

// Lists the falls that last. No value is NaN.
INTERNAL void find_resets(Task *task, Series series, EventList *events);

#endif
