// Putting numbered groups' rows together.
#ifndef OUTLIER_STATS_GROUPING_H
#define OUTLIER_STATS_GROUPING_H

#include "base/task.h"

// Lists the rows group after group, each in its original order, for sqlite3_free(); NULL if they
// are in that order already, and on failure. `ends` starts zeroed, and gets where each group ends.
INTERNAL int32_t *arrange_by_group(Task *task, const int32_t *group_of, int64_t rows, int32_t *ends,
                                   int32_t groups);

#endif
