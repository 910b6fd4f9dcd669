// Pulses that are how a series behaves, and not errors. Their number alone is no evidence of that.
#ifndef OUTLIER_STATS_SERIES_HABITS_H
#define OUTLIER_STATS_SERIES_HABITS_H

#include "stats/series/model.h"

// Each of these three raises the deviation of some pulses, so that they are no outliers.

// Those that keep a schedule, as a holiday or a monthly bill does.
INTERNAL void allow_for_schedules(Task *task, const SeriesModel *model);

// Short stays at a level, where the series steps to and from that level before and after.
INTERNAL void allow_for_switching(Task *task, const SeriesModel *model);

// Peaks and troughs that the series reaches or leaves by degrees, as pressure does in a storm.
INTERNAL void allow_for_climbs(Task *task, const SeriesModel *model);

// How far the series' own bursts go up (sign 1) or down (-1), on the scale of the readings; 0 if it
// has none. Bursts are frequent and differ widely in size, or are all that is not zero.
INTERNAL double height_of_bursts(Task *task, const SeriesModel *model, double sign);

#endif
