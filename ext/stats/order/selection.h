// Order statistics of an array, found by partitioning it in place only as far as is asked.
// The values must not be NaN.
#ifndef OUTLIER_STATS_ORDER_SELECTION_H
#define OUTLIER_STATS_ORDER_SELECTION_H

#include "base/task.h"

typedef struct {
  int32_t begin, end;
} Span;

typedef struct {
  Task *task;
  double *values;
  int32_t count;
  int settled_count;
  Span settled[160]; // ascending spans whose values are in their sorted places
} Selection;

INTERNAL void selection_begin(Selection *selection, Task *task, double *values, int64_t count);

// The value of a rank, from 0, in linear time at worst. Later calls reuse the work of earlier ones.
INTERNAL double selection_at(Selection *selection, int64_t rank);

INTERNAL void sort_doubles(Task *task, double *values, int64_t count);

#endif
