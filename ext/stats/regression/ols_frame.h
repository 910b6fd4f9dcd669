// The rows (y, x1, ...) of a group, or of a window that slides over one, and their model.
// As with a Frame's moments, a row leaves by way of a seam, never by subtraction.
#ifndef OUTLIER_STATS_REGRESSION_OLS_FRAME_H
#define OUTLIER_STATS_REGRESSION_OLS_FRAME_H

#include "base/queue.h"
#include "stats/regression/ols.h"

typedef struct {
  Task *task;
  Queue queue; // an incomplete row starts with NaN
  int64_t missing;

  double *suffixes; // factor i covers the i * width rows before `seam`
  int64_t suffix_capacity, seam, shift_row;
  Factor tail; // of the rows from `seam` to `tail_end`
  int64_t tail_end;

  double *memory; // of `tail` and the three below
  Factor whole;
  double *workspace;
  OlsModel model;
} OlsFrame;

INTERNAL void ols_frame_begin(OlsFrame *frame, Task *task, int width);
INTERNAL void ols_frame_end(OlsFrame *frame);

// To add a row, fill the place that queue_push() gives and pass it here.
static inline void ols_frame_admit(OlsFrame *frame, double *row) {
  frame->missing += !mark_if_incomplete(row, frame->queue.width);
}

// Drops the oldest row.
INTERNAL void ols_frame_pop(OlsFrame *frame);

// Valid until the next call. NULL without a complete row, and on failure.
INTERNAL const OlsModel *ols_frame_fit(OlsFrame *frame);

#endif
