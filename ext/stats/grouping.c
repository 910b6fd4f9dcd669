#include "stats/grouping.h"

int32_t *arrange_by_group(Task *task, const int32_t *group_of, int64_t rows, int32_t *ends,
                          int32_t groups) {
  bool together = true;
  for (int64_t row = 0; row < rows && task_tick(task, 1); row++) {
    ends[group_of[row]]++;
    together &= row == 0 || group_of[row] >= group_of[row - 1];
  }
  for (int32_t group = 0, total = 0; group < groups; group++) {
    int32_t size = ends[group];
    ends[group] = together ? total + size : total; // filling in the rows moves it to the end
    total += size;
  }
  int32_t *arranged = together ? NULL : task_alloc(task, rows, sizeof(int32_t));
  for (int32_t row = 0; arranged && row < rows && task_tick(task, 2); row++) {
    arranged[ends[group_of[row]]++] = row;
  }
  return arranged;
}

int32_t *all_rows(Task *task, int32_t count) {
  int32_t *rows = task_alloc(task, count, sizeof *rows);
  for (int32_t row = 0; rows && row < count; row++) rows[row] = row;
  return rows;
}
