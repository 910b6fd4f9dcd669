// Sorting rows by a number.
#ifndef OUTLIER_STATS_ORDER_RANKING_H
#define OUTLIER_STATS_ORDER_RANKING_H

#include "base/task.h"

typedef struct {
  double key; // not NaN
  int32_t row;
} Ranked;

// Whether row a goes before row b, whose key is the same.
typedef bool TieBreak(void *context, int32_t a, int32_t b);

// Stable, and linear on items already in order. `tie_break` may be NULL.
INTERNAL void sort_ranked(Task *task, Ranked *items, int64_t count, TieBreak *tie_break,
                          void *context);

#endif
