#include "stats/order/frame.h"

void frame_begin(Frame *frame, Task *task) {
  frame->task = task;
  queue_begin(&frame->queue, 1);
  frame->skipped = frame->infinite = frame->ordered_end = frame->mad_hint = 0;
  frame->ordered = (OrderedSet){0};
  frame->leaving = NAN;
  frame->suffixes = NULL;
  frame->suffix_capacity = 0;
  frame->seam = 0;
}

void frame_end(Frame *frame) {
  queue_end(&frame->queue);
  ordered_set_clear(&frame->ordered);
  sqlite3_free(frame->suffixes);
}

static void exchange_in_frame(Frame *frame, double entering) {
  if (isnan(frame->leaving) && isnan(entering)) return;
  ordered_set_exchange(&frame->ordered, frame->task, frame->leaving, entering);
  frame->leaving = NAN;
}

void frame_pop(Frame *frame) {
  if (!task_ok(frame->task)) return;
  int64_t row = frame->queue.begin++;
  double x = *queue_row(&frame->queue, row);
  if (!isfinite(x)) {
    frame->skipped--;
    frame->infinite -= !isnan(x);
  } else if (row < frame->ordered_end) {
    exchange_in_frame(frame, NAN);
    frame->leaving = x;
  }
}

OrderedSet *frame_ordered(Frame *frame) {
  int64_t row = max_int(frame->ordered_end, frame->queue.begin);
  for (; row < frame->queue.end && task_tick(frame->task, 16); row++) {
    double x = *queue_row(&frame->queue, row);
    if (isfinite(x)) exchange_in_frame(frame, x);
  }
  frame->ordered_end = row;
  if (!task_ok(frame->task)) return NULL;
  exchange_in_frame(frame, NAN);
  return &frame->ordered;
}

// Puts the seam just past the newest finite value, which becomes the shift.
static void make_moment_seam(Frame *frame) {
  const Queue *queue = &frame->queue;
  int64_t seam = queue->end;
  while (!isfinite(*queue_row(queue, seam - 1))) seam--;
  Moments *suffixes = task_reserve(frame->task, frame->suffixes, &frame->suffix_capacity,
                                   seam - queue->begin, sizeof(Moments));
  if (!suffixes) return;
  frame->suffixes = suffixes;
  frame->seam = frame->tail_end = seam;
  Moments running = frame->tail = moments_begin(*queue_row(queue, seam - 1));
  for (int64_t row = seam - 1; row >= queue->begin && task_tick(frame->task, 4); row--) {
    double x = *queue_row(queue, row);
    if (isfinite(x)) moments_add(&running, x);
    *suffixes++ = running;
  }
}

MeanSd frame_mean_sd(Frame *frame) {
  const Queue *queue = &frame->queue;
  if (frame->seam <= queue->begin) make_moment_seam(frame);
  for (; task_tick(frame->task, 4) && frame->tail_end < queue->end; frame->tail_end++) {
    double x = *queue_row(queue, frame->tail_end);
    if (isfinite(x)) moments_add(&frame->tail, x);
  }
  if (!task_ok(frame->task)) return (MeanSd){NAN, NAN};
  Moments whole = frame->suffixes[frame->seam - 1 - queue->begin];
  moments_merge(&whole, &frame->tail);
  return moments_mean_sd(&whole);
}
