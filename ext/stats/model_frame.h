// The rows (y, x1, ...) of a group, or of a window that slides over one, and their model.
// As with a Frame's moments, a row leaves by way of a seam, never by subtraction.
#ifndef OUTLIER_STATS_MODEL_FRAME_H
#define OUTLIER_STATS_MODEL_FRAME_H

#include "stats/model.h"
#include "stats/queue.h"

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
  Model model;
} ModelFrame;

INTERNAL void model_frame_begin(ModelFrame *frame, Task *task, int width);
INTERNAL void model_frame_end(ModelFrame *frame);

// To add a row, fill the place that queue_push() gives and pass it here.
static inline void model_frame_admit(ModelFrame *frame, double *row) {
  frame->missing += !mark_if_incomplete(row, frame->queue.width);
}

// Drops the oldest row.
INTERNAL void model_frame_pop(ModelFrame *frame);

// Valid until the next call. NULL without a complete row, and on failure.
INTERNAL const Model *model_frame_fit(ModelFrame *frame);

#endif
