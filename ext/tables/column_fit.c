#include "tables/column_fit.h"

void sample_of_group(Sample *sample, Task *task, const ScanColumn *column, GroupRows group,
                     Scratch *scratch) {
  if (!group.rows) {
    sample_of_column(sample, task, column->values + group.begin, group.count, scratch);
    return;
  }
  double *values = scratch_room(task, scratch, group.count);
  int64_t count = 0;
  for (int32_t i = 0; values && i < group.count && task_tick(task, 2); i++) {
    values[count] = column->values[group_row(group, i)];
    if (isfinite(values[count])) count++;
  }
  sample_of_array(sample, task, values, count);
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
