// The distinct values of a column, from the commonest to the rarest.
#ifndef OUTLIER_STATS_IMPUTE_LEVELS_H
#define OUTLIER_STATS_IMPUTE_LEVELS_H

#include "stats/grouping.h"

// Of two values that are equally common, the one met first comes first.
typedef struct {
  double *values; // for sqlite3_free()
  int32_t count;
} Levels;

// Leaves out values that are not finite. `level_at`, which may be NULL, gets the level at each
// position of the group, or -1.
INTERNAL Levels rank_levels(Task *task, const double *column, GroupRows rows, int32_t *level_at);

#endif
