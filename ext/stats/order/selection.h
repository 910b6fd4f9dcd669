// Order statistics of an array, found by partitioning it in place only as far as is asked.
// The values must not be NaN.
#ifndef OUTLIER_STATS_ORDER_SELECTION_H
#define OUTLIER_STATS_ORDER_SELECTION_H

#include "base/task.h"

// The indexes or ranks from `begin` up to, but not including, `end`.
typedef struct {
  int64_t begin, end;
} Span;

static inline int64_t span_size(Span span) { return span.end - span.begin; }

// The doubles next to x, with which "at most x" can be asked as "below", and the reverse.
static inline double next_above(double x) { return nextafter(x, INFINITY); }
static inline double next_below(double x) { return nextafter(x, -INFINITY); }

typedef struct {
  Task *task;
  double *values;
  int64_t count;
  int settled_count;
  Span settled[160]; // ascending spans whose values are in their sorted places
} Selection;

INTERNAL void selection_begin(Selection *selection, Task *task, double *values, int64_t count);

// The value of a rank, from 0, in linear time at worst. Later calls reuse the work of earlier ones.
INTERNAL double selection_at(Selection *selection, int64_t rank);

// True if one step has sorted all the values, as it does when they are few.
static inline bool selection_is_sorted(const Selection *selection) {
  return selection->settled_count == 1 && span_size(selection->settled[0]) == selection->count;
}

// How many values are below x. Reads only the values that earlier calls left in doubt.
INTERNAL int64_t selection_count_below(const Selection *selection, double x);

// The value of one rank, from 0. No greater value is left before it, and no lesser one after it.
INTERNAL double array_at_rank(Task *task, double *values, int64_t count, int64_t rank);

INTERNAL void sort_doubles(Task *task, double *values, int64_t count);

// A faster sort of finite values, which takes room for as many again. After a failure their order
// is undefined.
INTERNAL void radix_sort_doubles(Task *task, double *values, int64_t count);

#endif
