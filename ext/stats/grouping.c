#include "stats/grouping.h"

// Counts each group's rows, and returns true if the rows already come group after group.
static bool count_group_rows(Task *task, const int32_t *group_of, int64_t rows, int32_t *sizes) {
  bool in_order = true;
  for (int64_t row = 0; row < rows && task_tick(task, 1); row++) {
    sizes[group_of[row]]++;
    in_order &= row == 0 || group_of[row] >= group_of[row - 1];
  }
  return in_order;
}

// A counting sort.
int32_t *arrange_by_group(Task *task, const int32_t *group_of, int64_t rows, int32_t *ends,
                          int32_t groups) {
  bool in_order = count_group_rows(task, group_of, rows, ends);
  // If rows are to be placed, each entry starts at its group's beginning and moves on as they are.
  int32_t total = 0;
  for (int32_t group = 0; group < groups; group++) {
    int32_t begin = total;
    total += ends[group];
    ends[group] = in_order ? total : begin;
  }
  if (in_order) return NULL;

  int32_t *arranged = task_alloc(task, rows, sizeof(int32_t));
  if (!arranged) return NULL;
  for (int32_t row = 0; row < rows && task_tick(task, 2); row++) {
    int32_t group = group_of[row];
    arranged[ends[group]] = row;
    ends[group]++;
  }
  return arranged;
}

static int32_t *number_rows(int32_t *rows, int32_t count) {
  for (int32_t row = 0; rows && row < count; row++) rows[row] = row;
  return rows;
}

int32_t *all_rows(Task *task, int32_t count) {
  return number_rows(task_alloc(task, count, sizeof(int32_t)), count);
}

int32_t *arena_rows(Task *task, int32_t count) {
  return number_rows(arena_alloc(task, count, sizeof(int32_t)), count);
}
