#include "stats/regression/ols_frame.h"

void ols_frame_begin(OlsFrame *frame, Task *task, int width) {
  *frame = (OlsFrame){.task = task, .shift_row = -1};
  queue_begin(&frame->queue, width);
}

void ols_frame_end(OlsFrame *frame) {
  queue_end(&frame->queue);
  sqlite3_free(frame->suffixes);
  sqlite3_free(frame->memory);
}

void ols_frame_pop(OlsFrame *frame) {
  if (!task_ok(frame->task)) return;
  const double *oldest = queue_row(&frame->queue, frame->queue.begin);
  if (isnan(oldest[0])) frame->missing--;
  frame->queue.begin++;
}

static bool allocate_factors(OlsFrame *frame) {
  int width = frame->queue.width;
  int64_t size = factor_doubles(width);
  int64_t doubles = 2 * size + ols_doubles(width) + factor_workspace(width);
  double *memory = task_alloc(frame->task, doubles, sizeof(double));
  if (!memory) return false;
  frame->memory = memory;
  frame->back = factor_view(memory, width);
  frame->whole = factor_view(memory + size, width);
  frame->model = ols_view(memory + 2 * size, width);
  frame->workspace = memory + 2 * size + ols_doubles(width);
  return true;
}

static void add_frame_rows(OlsFrame *frame, Factor factor, int64_t begin, int64_t end) {
  factor_add_rows(frame->task, factor, queue_row(&frame->queue, begin), end - begin,
                  frame->workspace);
}

static Factor copy_factor(double *memory, Factor factor) {
  memcpy(memory, factor.shift, (size_t)factor_doubles(factor.width) * sizeof(double));
  return factor_view(memory, factor.width);
}

// Splits the rows after the newest complete one, which becomes the shift, and builds the front
// stack. It has one suffix for every `width` rows, and so is about as large as the rows themselves.
static void rebuild_factor_stacks(OlsFrame *frame) {
  const Queue *queue = &frame->queue;
  int width = queue->width;
  int64_t newest = queue->end - 1;
  while (isnan(queue_row(queue, newest)[0])) newest--;
  factor_begin(frame->back, queue_row(queue, newest));
  frame->shift_row = newest;

  // Until a row leaves, which in an aggregate is never, the back takes all the rows.
  bool has_slid = queue->begin > 0;
  frame->split = has_slid ? newest + 1 : 0;
  frame->back_end = frame->split;
  if (!has_slid) return;

  int64_t size = factor_doubles(width);
  int64_t count = (frame->split - queue->begin) / width + 1;
  double *suffixes = task_reserve(frame->task, frame->suffixes, &frame->suffix_capacity,
                                  count * size, sizeof(double));
  if (!suffixes) return;
  frame->suffixes = suffixes;
  Factor suffix = copy_factor(suffixes, frame->back);
  for (int64_t i = 1; i < count && task_ok(frame->task); i++) {
    suffix = copy_factor(suffixes + i * size, suffix);
    add_frame_rows(frame, suffix, frame->split - i * width, frame->split - (i - 1) * width);
  }
}

const OlsModel *ols_frame_fit(OlsFrame *frame) {
  const Queue *queue = &frame->queue;
  int width = queue->width;
  int64_t n = queue->end - queue->begin - frame->missing;
  if (n == 0) return NULL;
  if (!frame->memory && !allocate_factors(frame)) return NULL;
  if (frame->shift_row < queue->begin || frame->split < queue->begin) rebuild_factor_stacks(frame);
  add_frame_rows(frame, frame->back, frame->back_end, queue->end);
  frame->back_end = queue->end;
  if (!task_ok(frame->task)) return NULL;

  // The frame is the back, the longest suffix that lies within it, and the few rows before that.
  Factor whole = copy_factor(frame->whole.shift, frame->back);
  int64_t suffix = (frame->split - queue->begin) / width;
  if (suffix > 0) {
    double *memory = frame->suffixes + suffix * factor_doubles(width);
    factor_merge(whole, factor_view(memory, width), frame->workspace);
  }
  add_frame_rows(frame, whole, queue->begin, frame->split - suffix * width);
  ols_solve(&frame->model, whole, n, frame->missing, frame->workspace);
  return task_ok(frame->task) ? &frame->model : NULL;
}
