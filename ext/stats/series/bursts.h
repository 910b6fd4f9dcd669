// Bursts that keep recurring, like a disk's writes, are how a series behaves, and not errors.
#ifndef OUTLIER_STATS_SERIES_BURSTS_H
#define OUTLIER_STATS_SERIES_BURSTS_H

#include "stats/series/fences.h"
#include "stats/series/readings.h"

// If the series has such bursts, widens the fences to take in both them and the rest between.
INTERNAL void allow_for_bursts(Task *task, const Readings *readings, SeriesFences fences);

// The same for dips from a ceiling at which the series mostly rests, as visibility does.
INTERNAL void allow_for_dips(Task *task, const Readings *readings, SeriesFences fences);

#endif
