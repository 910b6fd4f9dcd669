// What happened in a series, beyond single bad readings: gaps, stuck values, shifts, records,
// resets and drifts.
#ifndef OUTLIER_STATS_SERIES_EVENTS_H
#define OUTLIER_STATS_SERIES_EVENTS_H

#include "stats/series/event_list.h"
#include "stats/series/periods.h"
#include "stats/series/readings.h"

// Appends the events, in the order of their first rows. `period` is that of the one cycle, NO_CYCLE
// or FIND_CYCLES.
INTERNAL void find_events(Task *task, SeriesRows rows, double period, EventList *events);

#endif
