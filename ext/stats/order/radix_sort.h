// A sort for when every value must be put in order, and time matters more than memory.
#ifndef OUTLIER_STATS_ORDER_RADIX_SORT_H
#define OUTLIER_STATS_ORDER_RADIX_SORT_H

#include "base/task.h"

// Sorts finite values, with room for as many again. After a failure their order is undefined.
INTERNAL void radix_sort_doubles(Task *task, double *values, int64_t count);

#endif
