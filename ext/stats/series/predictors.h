// Other series that move with this one, such as neighbouring sensors.
#ifndef OUTLIER_STATS_SERIES_PREDICTORS_H
#define OUTLIER_STATS_SERIES_PREDICTORS_H

#include "stats/series/event_list.h"
#include "stats/series/readings.h"

// Fills `guide` with what the predictors say of each row, by least squares on the rows in which the
// series agrees with them; NaN where one of them has no value. False if they have too few rows.
INTERNAL bool follow_predictors(Task *task, SeriesRows rows, double *guide);

// Lists the stretches in which the differences from the guide stay far from 0.
INTERNAL void find_drifts(Task *task, const Readings *differences, EventList *events);

#endif
