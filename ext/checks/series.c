// With order_by, readings that are out of place at their time.
#include "checks/checks.h"
#include "dataset/series_rows.h"
#include "stats/series/baseline.h"
#include "text/decimal.h"

// A real shock looks the same as an error, however large it is.
#define SUREST_SURPRISE 0.8

// Even odds at the fence, which rise with the number of margins by which a reading is off.
static double chance_of_error(double margins) {
  return SUREST_SURPRISE - (SUREST_SURPRISE - 0.5) / margins;
}

static void check_one_series(Task *task, Inspection *inspection, int number, GroupRows group) {
  const Column *column = inspection->columns.columns[number];
  ArenaMark mark = arena_mark(task);
  SeriesRows rows = series_of_group(task, inspection->data, column, group, NULL);
  SeriesFences fences = allocate_fences(task, rows.count);
  if (task_ok(task)) fit_baseline(task, rows, SERIES_DEFAULT_K, FIND_CYCLES, fences);
  for (int32_t i = 0; i < rows.count && task_tick(task, 1); i++) {
    double value = rows.values[i], expected = fences.expected[i];
    if (!is_outside_fences(fences, i, value)) continue;
    Finding finding = {group_row(group, i), number, CAUSE_SURPRISE,
                       .confidence =
                           chance_of_error(fabs(margins_from_expected(fences, i, value)))};
    add_finding(task, &inspection->findings, finding,
                "Too %s for its time: the readings around it suggest about %s.",
                value < expected ? "low" : "high", decimal_text_rounded(expected, 4).text);
  }
  arena_release(task, mark);
}

void check_series(Task *task, Inspection *inspection) {
  const Dataset *data = inspection->data;
  if (!data->time_column) return;
  for (int number = 0; number < inspection->columns.count; number++) {
    const Column *column = inspection->columns.columns[number];
    if (column->kind != KIND_MEASUREMENT || column->index == data->time_column->index) continue;
    for (int32_t group = 0; group < data->group_count && task_tick(task, 32); group++) {
      check_one_series(task, inspection, number, dataset_group(data, group));
    }
  }
}
