#include "tables/column_fit.h"

void sample_of_group(Sample *sample, Task *task, const ScanColumn *column, GroupRows group,
                     double *scratch) {
  const double *values = column->values + group.begin;
  if (group.rows) {
    for (int32_t i = 0; i < group.count && task_tick(task, 2); i++) {
      scratch[i] = column->values[group_row(group, i)];
    }
    values = scratch;
  }
  int64_t count = task_tick(task, group.count) ? copy_finite(scratch, values, group.count) : 0;
  sample_of_array(sample, task, scratch, count);
}

int few_distinct_values(const Scan *scan, const ScanColumn *column) {
  double seen[3] = {NAN, NAN, NAN};
  int distinct = 0;
  for (int64_t row = 0; row < scan->rows && distinct < 3; row++) {
    double x = column->values[row];
    if ((x != seen[0]) & (x != seen[1]) && isfinite(x)) seen[distinct++] = x;
  }
  return distinct;
}
