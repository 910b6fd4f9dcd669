// Lasting changes of level.
#ifndef OUTLIER_STATS_SERIES_SHIFTS_H
#define OUTLIER_STATS_SERIES_SHIFTS_H

#include "stats/series/event_list.h"
#include "stats/series/model.h"

// `levels` are the values less their cycles and outliers; none is NaN. Each shift lasts until the
// next one, or the end.
INTERNAL void find_shifts(Task *task, const SeriesModel *model, const double *levels,
                          EventList *events);

#endif
