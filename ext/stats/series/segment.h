// The part of the model that is fitted a few thousand readings at a time, so that it adapts, and
// needs little memory: the Gaussian parts, the noise, the pulses and the steps.
#ifndef OUTLIER_STATS_SERIES_SEGMENT_H
#define OUTLIER_STATS_SERIES_SEGMENT_H

#include "stats/series/model.h"

// Both start from the model's series and cycles, and set its steps and its expected and cleaned
// values. The second learns from the series without the pulses and steps of the first, seeks them
// afresh, and sets the deviations too.
INTERNAL void screen_segments(Task *task, const SeriesModel *model);
INTERNAL void fit_segments(Task *task, const SeriesModel *model);

#endif
