// Ordering rows by the number of their group.
#ifndef OUTLIER_STATS_GROUPING_H
#define OUTLIER_STATS_GROUPING_H

#include "base/task.h"

// One group's rows: the `count` entries of `rows` from `begin` on. If `rows` is NULL, they are the
// consecutive rows from `begin` on.
typedef struct {
  const int32_t *rows;
  int32_t begin, count;
} GroupRows;

static inline int32_t group_row(GroupRows group, int64_t position) {
  return group.rows ? group.rows[group.begin + position] : group.begin + (int32_t)position;
}

// Lists the rows group after group, each in its original order, for sqlite3_free(); NULL if they
// are in that order already, and on failure. `ends` starts zeroed, and gets where each group ends.
INTERNAL int32_t *arrange_by_group(Task *task, const int32_t *group_of, int64_t rows, int32_t *ends,
                                   int32_t groups);

// The row numbers from 0 to count - 1: for sqlite3_free(), or in the arena.
INTERNAL int32_t *all_rows(Task *task, int32_t count);
INTERNAL int32_t *arena_rows(Task *task, int32_t count);

#endif
