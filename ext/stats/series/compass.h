// Directions in degrees, such as the wind's, in which 359 is next to 0.
#ifndef OUTLIER_STATS_SERIES_COMPASS_H
#define OUTLIER_STATS_SERIES_COMPASS_H

#include "stats/series/baseline.h"

INTERNAL bool holds_directions(Task *task, const Readings *readings);

// Adds whole turns to the readings, so that each is within half a turn of the one before.
INTERNAL void unwrap_directions(Task *task, Readings *readings);

// Brings the expected values back onto the compass, and fences in all of that.
INTERNAL void wrap_fences(Task *task, const Readings *readings, SeriesFences fences);

#endif
