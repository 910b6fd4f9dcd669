#include "dataset/series_rows.h"

SeriesRows series_of_group(const Dataset *data, const Column *column, GroupRows group,
                           double *memory) {
  double *times = memory, *values = memory + group.count;
  for (int32_t i = 0; i < group.count; i++) {
    int32_t row = group_row(group, i);
    times[i] = data->times[row];
    values[i] = column->values[row];
  }
  return (SeriesRows){times, values, group.count, dataset_time_per_second(data)};
}
