#include "stats/distinct.h"

#include "stats/order/selection.h"

int64_t count_distinct(Task *task, const double *values, int64_t count) {
  double *sorted = task_alloc(task, count, sizeof(double));
  if (!sorted) return 0;
  int64_t numbers = 0;
  for (int64_t i = 0; i < count; i++) {
    if (!isnan(values[i])) sorted[numbers++] = values[i];
  }
  sort_doubles(task, sorted, numbers);
  int64_t distinct = numbers > 0;
  for (int64_t i = 1; i < numbers; i++) distinct += sorted[i] != sorted[i - 1];
  sqlite3_free(sorted);
  return distinct;
}
