// Long runs in which the cycles stop, as they do when a sensor sticks or drops out.
#ifndef OUTLIER_STATS_SERIES_DROPOUTS_H
#define OUTLIER_STATS_SERIES_DROPOUTS_H

#include "stats/series/fences.h"

// A run too long to be taken for errors is a level of its own. If it lacks the cycles, some of its
// readings miss their predictions, which come from the rest of the run. This widens the fences, on
// the readings' scale, so that the run is not repaired from itself. `least_jump` is from
// least_switch().
INTERNAL void allow_for_dropouts(Task *task, const Readings *readings, const Decomposition *parts,
                                 double least_jump, double k, SeriesFences fences);

#endif
