// Readings that go well beyond all of the recent past.
#ifndef OUTLIER_STATS_SERIES_RECORDS_H
#define OUTLIER_STATS_SERIES_RECORDS_H

#include "stats/series/event_list.h"
#include "stats/series/readings.h"

// `levels` are the values less their cycles, or NULL if there are no cycles. None is NaN.
INTERNAL void find_records(Task *task, const Readings *readings, const double *levels,
                           EventList *events);

#endif
