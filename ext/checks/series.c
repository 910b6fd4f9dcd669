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
  int64_t count = group.count;
  ArenaMark mark = arena_mark(task);
  double *memory = arena_alloc(task, 5 * count, sizeof *memory);
  if (!memory) return;
  SeriesRows rows = series_of_group(inspection->data, column, group, memory);
  SeriesFences fences = {memory + 2 * count, memory + 3 * count, memory + 4 * count};
  fit_baseline(task, rows, SERIES_DEFAULT_K, FIND_CYCLES, fences);
  for (int32_t i = 0; i < count && task_tick(task, 1); i++) {
    double value = rows.values[i], expected = fences.expected[i];
    if (!is_outside_fences(fences, i, value)) continue;
    double fence = value < expected ? fences.low[i] : fences.high[i];
    Finding finding = {group_row(group, i), number, CAUSE_SURPRISE,
                       .confidence = chance_of_error((value - expected) / (fence - expected))};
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
