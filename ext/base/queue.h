// The rows of a group or a window frame, oldest first, as one run of doubles.
// Rows are numbered from the first ever pushed. A queue must not be moved.
#ifndef OUTLIER_BASE_QUEUE_H
#define OUTLIER_BASE_QUEUE_H

#include "base/task.h"

typedef struct {
  int width;          // doubles in a row
  int64_t begin, end; // the rows held
  int64_t kept_from;  // the row at the start of `storage`
  int64_t limit;      // `end` when `storage` is full
  double *storage;
  double small[24]; // spares tiny groups an allocation
} Queue;

INTERNAL void queue_begin(Queue *queue, int width);
INTERNAL void queue_end(Queue *queue);
INTERNAL bool queue_make_room(Queue *queue, Task *task);

static inline double *queue_row(const Queue *queue, int64_t row) {
  return queue->storage + (row - queue->kept_from) * queue->width;
}

// The place of a new row, or NULL on failure.
static inline double *queue_push(Queue *queue, Task *task) {
  if (queue->end == queue->limit && !queue_make_room(queue, task)) return NULL;
  return queue_row(queue, queue->end++);
}

#endif
