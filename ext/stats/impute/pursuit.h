// Choosing the most useful of many features.
#ifndef OUTLIER_STATS_IMPUTE_PURSUIT_H
#define OUTLIER_STATS_IMPUTE_PURSUIT_H

#include "stats/impute/features.h"

// Keeps at most `limit` features, and none that is constant or nearly all missing in the rows
// where the target is known. Those rows are in random order.
INTERNAL void keep_useful_features(Task *task, Features *features, RowValues known, int limit);

#endif
