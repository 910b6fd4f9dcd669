#include "stats/order/frame.h"

void frame_begin(Frame *frame, Task *task) {
  frame->task = task;
  queue_begin(&frame->queue, 1);
  frame->skipped = 0;
  frame->infinite = 0;
  frame->ordered_end = 0;
  frame->mad_hint = 0;
  frame->ordered = (OrderedSet){0};
  frame->leaving = NAN;
  frame->moments.split = 0;
  frame->moments.front = NULL;
  frame->moments.front_capacity = 0;
}

void frame_end(Frame *frame) {
  queue_end(&frame->queue);
  ordered_set_clear(&frame->ordered);
  sqlite3_free(frame->moments.front);
}

// Inserts a value, or none for NaN, and completes any removal that was put off.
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

static bool counts_in_moments(const SlidingMoments *moments, double x) {
  return x >= moments->low && x <= moments->high;
}

// The front stack ends at the newest value that counts. That value leaves last, so it can serve as
// the shift of both stacks until the next rebuild.
static void rebuild_front_stack(Frame *frame) {
  const Queue *queue = &frame->queue;
  SlidingMoments *moments = &frame->moments;
  int64_t split = queue->end;
  while (!counts_in_moments(moments, *queue_row(queue, split - 1))) split--;
  assert(split > queue->begin);
  Moments *front = task_reserve(frame->task, moments->front, &moments->front_capacity,
                                split - queue->begin, sizeof(Moments));
  if (!front) return;
  moments->front = front;
  moments->split = split;
  moments->back = moments_begin(*queue_row(queue, split - 1));
  moments->back_end = split;

  Moments running = moments->back;
  for (int64_t row = split - 1; row >= queue->begin && task_tick(frame->task, 4); row--) {
    double x = *queue_row(queue, row);
    if (counts_in_moments(moments, x)) moments_add(&running, x);
    front[split - 1 - row] = running;
  }
}

MeanSd frame_mean_sd(Frame *frame, double low, double high) {
  if (!task_ok(frame->task)) return (MeanSd){NAN, NAN};
  const Queue *queue = &frame->queue;
  SlidingMoments *moments = &frame->moments;
  if (moments->split <= queue->begin || low != moments->low || high != moments->high) {
    moments->low = low;
    moments->high = high;
    rebuild_front_stack(frame);
  }
  for (; task_tick(frame->task, 4) && moments->back_end < queue->end; moments->back_end++) {
    double x = *queue_row(queue, moments->back_end);
    if (counts_in_moments(moments, x)) moments_add(&moments->back, x);
  }
  if (!task_ok(frame->task)) return (MeanSd){NAN, NAN};
  Moments whole = moments->front[moments->split - 1 - queue->begin];
  moments_merge(&whole, &moments->back);
  return moments_mean_sd(&whole);
}
