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
  if (task_ok(frame->task)) {
    frame->missing -= isnan(*queue_row(&frame->queue, frame->queue.begin++));
  }
}

static bool allocate_factors(OlsFrame *frame) {
  int width = frame->queue.width;
  int64_t size = factor_doubles(width);
  double *memory = frame->memory = task_alloc(
      frame->task, 2 * size + ols_doubles(width) + factor_workspace(width), sizeof(double));
  if (!memory) return false;
  frame->tail = factor_view(memory, width);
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

// The newest complete row becomes the shift. A frame that has lost no row needs no suffixes yet.
// One suffix for every `width` rows keeps them about as large as the rows themselves.
static void make_model_seam(OlsFrame *frame) {
  const Queue *queue = &frame->queue;
  int width = queue->width;
  int64_t row = queue->end - 1, size = factor_doubles(width);
  while (isnan(*queue_row(queue, row))) row--;
  factor_begin(frame->tail, queue_row(queue, row));
  frame->shift_row = row;
  frame->seam = frame->tail_end = queue->begin > 0 ? row + 1 : 0;
  if (queue->begin == 0) return;

  int64_t count = (frame->seam - queue->begin) / width + 1;
  double *suffixes = task_reserve(frame->task, frame->suffixes, &frame->suffix_capacity,
                                  count * size, sizeof(double));
  if (!suffixes) return;
  frame->suffixes = suffixes;
  Factor suffix = copy_factor(suffixes, frame->tail);
  for (int64_t i = 1; i < count && task_ok(frame->task); i++) {
    suffix = copy_factor(suffixes + i * size, suffix);
    add_frame_rows(frame, suffix, frame->seam - i * width, frame->seam - (i - 1) * width);
  }
}

const OlsModel *ols_frame_fit(OlsFrame *frame) {
  const Queue *queue = &frame->queue;
  int width = queue->width;
  int64_t n = queue->end - queue->begin - frame->missing;
  if (n == 0 || (!frame->memory && !allocate_factors(frame))) return NULL;
  if (frame->shift_row < queue->begin || frame->seam < queue->begin) make_model_seam(frame);
  add_frame_rows(frame, frame->tail, frame->tail_end, queue->end);
  frame->tail_end = queue->end;
  if (!task_ok(frame->task)) return NULL;

  Factor whole = copy_factor(frame->whole.shift, frame->tail);
  int64_t suffix = (frame->seam - queue->begin) / width;
  if (suffix > 0) {
    double *memory = frame->suffixes + suffix * factor_doubles(width);
    factor_merge(whole, factor_view(memory, width), frame->workspace);
  }
  add_frame_rows(frame, whole, queue->begin, frame->seam - suffix * width);
  ols_solve(&frame->model, whole, n, frame->missing, frame->workspace);
  return task_ok(frame->task) ? &frame->model : NULL;
}
