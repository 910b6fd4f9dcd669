// Some phases of a cycle are harder to predict than the noise says.
#ifndef OUTLIER_STATS_SERIES_PHASES_H
#define OUTLIER_STATS_SERIES_PHASES_H

#include "stats/series/fences.h"

// Widens the fences at those phases. They are on the transformed scale.
INTERNAL void allow_for_phases(Task *task, const Decomposition *parts, SeriesFences fences);

#endif
