#include "stats/order/ranking.h"

typedef struct {
  Task *task;
  Ranked *spare; // for half of the items; allocated when first needed
  int64_t total;
  TieBreak *tie_break;
  void *context;
} RankSort;

static inline bool ranks_before(const RankSort *sort, const Ranked *a, const Ranked *b) {
  if (a->key == b->key && sort->tie_break) return sort->tie_break(sort->context, a->row, b->row);
  return a->key < b->key;
}

static void merge_sort(RankSort *sort, Ranked *items, int64_t count) {
  if (count < 2 || !task_ok(sort->task)) return;
  Ranked *right = items + count / 2, *end = items + count;
  merge_sort(sort, items, count / 2);
  merge_sort(sort, right, end - right);
  if (!ranks_before(sort, right, right - 1)) return;
  if (!sort->spare) sort->spare = task_alloc(sort->task, sort->total / 2, sizeof(Ranked));
  if (!sort->spare) return;
  Ranked *left = memcpy(sort->spare, items, (size_t)(count / 2) * sizeof(Ranked));
  const Ranked *left_end = left + count / 2;
  while (left < left_end && right < end && task_tick(sort->task, 2)) {
    bool take_right = ranks_before(sort, right, left);
    *items++ = *(take_right ? right : left);
    right += take_right;
    left += !take_right;
  }
  memcpy(items, left, (size_t)(left_end - left) * sizeof(Ranked));
}

void sort_ranked(Task *task, Ranked *items, int64_t count, TieBreak *tie_break, void *context) {
  RankSort sort = {task, NULL, count, tie_break, context};
  merge_sort(&sort, items, count);
  sqlite3_free(sort.spare);
}
