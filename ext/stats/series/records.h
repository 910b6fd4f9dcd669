// Readings that go well beyond all of the recent past.
#ifndef OUTLIER_STATS_SERIES_RECORDS_H
#define OUTLIER_STATS_SERIES_RECORDS_H

#include "stats/series/event_list.h"
#include "stats/series/model.h"

// The rows in a short mean. Records no further apart than this are one event.
enum { SHORT_MEAN_ROWS = 12 };

INTERNAL void find_records(Task *task, const Readings *readings, const SeriesModel *model,
                           EventList *events);

#endif
