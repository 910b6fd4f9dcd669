// A multiset of finite doubles with O(log n) insertion, removal, rank and range sum.
// A zeroed set is empty.
#ifndef OUTLIER_STATS_ORDER_ORDERED_SET_H
#define OUTLIER_STATS_ORDER_ORDERED_SET_H

#include "base/task.h"
#include "stats/order/moments.h"

typedef struct {
  struct SetNode *root;
  int height; // levels above the leaves
} OrderedSet;

// Removes a value that is in the set and inserts another; either may be NaN, for none. Doing both
// at once lets their searches overlap. After a failure, the set is only good for
// ordered_set_clear().
INTERNAL void ordered_set_exchange(OrderedSet *set, Task *task, double leaving, double entering);
INTERNAL void ordered_set_clear(OrderedSet *set);

// Consecutive values of the set, valid until it changes.
typedef struct {
  const double *values;
  int64_t first_rank, count;
} SortedRun;

// Finds the run that holds a rank.
INTERNAL void ordered_set_find_run(const OrderedSet *set, int64_t rank, SortedRun *run);

// How many values are below x. The set is not empty.
INTERNAL int64_t ordered_set_count_below(const OrderedSet *set, double x);

// As range_sum(). The set is not empty.
INTERNAL RangeSum ordered_set_sum(OrderedSet *set, double low, double high, double scale);

#endif
