// The values of a group, or of a window that slides over one. NaN and infinities hold a place but
// count in no statistic. Each index is built when first asked for, and kept up from then on.
// A frame must not be moved.
#ifndef OUTLIER_STATS_ORDER_FRAME_H
#define OUTLIER_STATS_ORDER_FRAME_H

#include "base/queue.h"
#include "stats/order/moments.h"
#include "stats/order/ordered_set.h"

typedef struct {
  Task *task;
  Queue queue;
  int64_t skipped, infinite; // values that are not finite, and the infinities among them

  OrderedSet ordered; // of the rows before `ordered_end`
  int64_t ordered_end;
  double leaving;   // a dropped value still in `ordered`, or NaN
  int64_t mad_hint; // where the last search for the MAD ended

  // Nothing is ever subtracted from moments. A frame's are those of the rows from its start to
  // `seam`, merged with those of the rest; when its start passes the seam, a new seam is made.
  Moments *suffixes; // [i] covers the i + 1 rows before `seam`
  int64_t suffix_capacity, seam;
  Moments tail; // of the rows from `seam` to `tail_end`
  int64_t tail_end;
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

// These two need a finite value in the frame. frame_ordered() is NULL on failure.
INTERNAL OrderedSet *frame_ordered(Frame *frame);
INTERNAL MeanSd frame_mean_sd(Frame *frame);

#endif
