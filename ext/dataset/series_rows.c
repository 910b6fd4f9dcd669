#include "dataset/series_rows.h"

#include "sql/time_reader.h"

static void copy_group_values(const double *values, GroupRows group, double *copy) {
  for (int32_t i = 0; i < group.count; i++) copy[i] = values[group_row(group, i)];
}

SeriesRows series_of_group(Task *task, const Dataset *data, const Column *column, GroupRows group,
                           const ColumnSet *predictors) {
  while (group.count > 0 && isnan(data->times[group_row(group, group.count - 1)])) group.count--;
  int64_t count = group.count, most_predictors = predictors ? predictors->count : 0;
  double *times = arena_alloc(task, count, sizeof *times);
  double *values = arena_alloc(task, count, sizeof *values);
  double *others = arena_alloc(task, most_predictors * count, sizeof *others);
  if (!task_ok(task) || count == 0) return (SeriesRows){0};
  SeriesRows rows = {times, values, count, dataset_time_per_second(data), .predictors = others};
  for (int32_t i = 0; i < count; i++) {
    times[i] = clamp_real(data->times[group_row(group, i)], -LARGEST_TIME, LARGEST_TIME);
  }
  copy_group_values(column->values, group, values);
  for (int p = 0; p < most_predictors && task_tick(task, count); p++) {
    if (predictors->columns[p]->index == column->index) continue;
    copy_group_values(predictors->columns[p]->values, group,
                      others + rows.predictor_count++ * count);
  }
  CellCursor cursor = {0};
  Cell first_time = column_cell(data->time_column, group_row(group, 0), &cursor);
  rows.is_local_time = data->times_are_dates && !cell_time(first_time).has_zone;
  return rows;
}
