// The rows (y, x1, ...) of a group, or of a window that slides over one, and their model.
//
// Subtracting a row that leaves would lose digits, so a window uses two-stack aggregation. The rows
// are split in two. The front stack has a factor for each suffix of the older rows, and the back is
// one factor of the newer rows. A fit merges one suffix with the back. When the older rows have all
// left, the front stack is rebuilt from the rows in the window.
#ifndef OUTLIER_STATS_REGRESSION_OLS_FRAME_H
#define OUTLIER_STATS_REGRESSION_OLS_FRAME_H

#include "base/queue.h"
#include "stats/regression/ols.h"

typedef struct {
  Task *task;
  Queue queue; // an incomplete row starts with NaN
  int64_t missing;

  int64_t split;     // the first of the newer rows
  int64_t shift_row; // the row that every factor is shifted by, or -1
  double *suffixes;  // the front stack: factor i covers the i * width rows before `split`
  int64_t suffix_capacity;
  Factor back; // covers the rows from `split` to `back_end`
  int64_t back_end;

  double *memory; // holds `back`, `whole`, `workspace` and `model`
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

// The model of the rows held, valid until the next call. NULL if none is complete, and on failure.
INTERNAL const OlsModel *ols_frame_fit(OlsFrame *frame);

#endif
