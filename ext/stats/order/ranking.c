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

// Merges two sorted halves. The left is copied aside; the right is read where it lies, since the
// output never overtakes it.
static void merge_halves(RankSort *sort, Ranked *items, int64_t half, int64_t count) {
  if (!sort->spare) sort->spare = task_alloc(sort->task, sort->total / 2, sizeof(Ranked));
  if (!sort->spare) return;
  memcpy(sort->spare, items, (size_t)half * sizeof(Ranked));
  const Ranked *left = sort->spare;
  const Ranked *left_end = left + half;
  const Ranked *right = items + half;
  const Ranked *right_end = items + count;
  Ranked *out = items;
  // Written without branches, which unsorted keys would mispredict.
  while (left < left_end && right < right_end && task_tick(sort->task, 2)) {
    bool take_right = ranks_before(sort, right, left);
    const Ranked *taken = take_right ? right : left;
    *out++ = *taken;
    right += take_right;
    left += !take_right;
  }
  memcpy(out, left, (size_t)(left_end - left) * sizeof(Ranked));
}

static void merge_sort(RankSort *sort, Ranked *items, int64_t count) {
  if (count < 2 || !task_ok(sort->task)) return;
  int64_t half = count / 2;
  merge_sort(sort, items, half);
  merge_sort(sort, items + half, count - half);
  bool in_order = !ranks_before(sort, &items[half], &items[half - 1]);
  if (!in_order) merge_halves(sort, items, half, count);
}

void sort_ranked(Task *task, Ranked *items, int64_t count, TieBreak *tie_break, void *context) {
  RankSort sort = {.task = task, .total = count, .tie_break = tie_break, .context = context};
  merge_sort(&sort, items, count);
  sqlite3_free(sort.spare);
}
