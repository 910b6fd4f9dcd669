// The values of a group, or of a window that slides over one. NaN and infinities hold a place but
// count in no statistic. Each index is built when first asked for, and kept up from then on.
// A frame must not be moved.
#ifndef OUTLIER_STATS_ORDER_FRAME_H
#define OUTLIER_STATS_ORDER_FRAME_H

#include "base/queue.h"
#include "stats/order/moments.h"

// A multiset of finite doubles with O(log n) insertion, removal, rank and range sum.
// A zeroed set is empty.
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

// Moments of a sliding frame by two-stack aggregation, which never subtracts a value and so never
// drifts. The rows before `split` are the front stack, and those from it on are the back stack.
// When the last row of the front stack has left, it is rebuilt from all the rows of the frame.
typedef struct {
  double low, high; // only values from `low` to `high` count
  int64_t split;
  Moments *front; // [i] covers the i + 1 rows before `split`
  int64_t front_capacity;
  Moments back; // of the rows from `split` up to `back_end`
  int64_t back_end;
} SlidingMoments;

typedef struct {
  Task *task;
  Queue queue;
  int64_t skipped;  // values that are not finite
  int64_t infinite; // the infinities among them

  OrderedSet ordered; // of the rows before `ordered_end`
  int64_t ordered_end;
  double leaving;   // a dropped value still in `ordered`, to go as the next one enters; or NaN
  int64_t mad_hint; // the rank at which the last search for the MAD ended

  SlidingMoments moments;
} Frame;

INTERNAL void frame_begin(Frame *frame, Task *task);
INTERNAL void frame_end(Frame *frame);

static inline int64_t frame_rows(const Frame *frame) {
  return frame->queue.end - frame->queue.begin;
}
static inline int64_t frame_count(const Frame *frame) { return frame_rows(frame) - frame->skipped; }
static inline double *frame_values(const Frame *frame) {
  return queue_row(&frame->queue, frame->queue.begin);
}

static inline void frame_push(Frame *frame, double x) {
  double *place = queue_push(&frame->queue, frame->task);
  if (!place) return;
  *place = x;
  if (isfinite(x)) return;
  frame->skipped++;
  frame->infinite += !isnan(x);
}

// Drops the oldest value.
INTERNAL void frame_pop(Frame *frame);

// The frame's finite values in order, of which there must be one. NULL on failure.
INTERNAL OrderedSet *frame_ordered(Frame *frame);

// Of the values from `low` to `high`, of which there must be one. The bounds are finite. A call
// with other bounds than the last reads the whole frame.
INTERNAL MeanSd frame_mean_sd(Frame *frame, double low, double high);

#endif
