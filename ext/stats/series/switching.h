// A series that keeps switching between levels, as a thermostat makes it, may stay at one briefly.
#ifndef OUTLIER_STATS_SERIES_SWITCHING_H
#define OUTLIER_STATS_SERIES_SWITCHING_H

#include "stats/series/fences.h"
#include "stats/series/readings.h"

// The least change between two readings that is a jump to another level.
INTERNAL double least_switch(Task *task, const Readings *readings);

// Where switches are frequent, widens the fences to take in the levels on both sides of them.
// The fences are on the scale of the readings.
// `least` is from least_switch().
INTERNAL void allow_for_switching(Task *task, const Readings *readings, const Decomposition *parts,
                                  double least, SeriesFences fences);

#endif
