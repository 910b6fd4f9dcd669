#include "base/queue.h"

void queue_begin(Queue *queue, int width) {
  queue->width = width;
  queue->begin = queue->end = queue->kept_from = 0;
  queue->limit = COUNT_OF(queue->small) / width;
  queue->storage = queue->small;
}

void queue_end(Queue *queue) {
  if (queue->storage != queue->small) sqlite3_free(queue->storage);
  queue_begin(queue, queue->width);
}

bool queue_make_room(Queue *queue, Task *task) {
  int64_t held = queue->end - queue->begin, capacity = queue->limit - queue->kept_from;
  size_t row_size = (size_t)queue->width * sizeof(double);
  if (!check_value_count(task, held + 1)) return false;
  if (queue->begin > queue->kept_from) {
    memmove(queue->storage, queue_row(queue, queue->begin), (size_t)held * row_size);
    queue->kept_from = queue->begin;
  }
  if (held >= capacity - capacity / 8) {
    bool small = queue->storage == queue->small;
    double *storage =
        task_reserve(task, small ? NULL : queue->storage, &capacity, capacity + 1, row_size);
    if (!storage) return false;
    if (small) memcpy(storage, queue->small, (size_t)held * row_size);
    queue->storage = storage;
  }
  queue->limit = queue->kept_from + min_int(capacity, MAX_VALUES);
  return true;
}
