// Numbers that lie outside the fences of `auto`.
#include "checks/checks.h"
#include "stats/rules/auto.h"
#include "text/decimal.h"

static void check_group(Task *task, Inspection *inspection, int number, GroupRows rows,
                        double *scratch) {
  const double *values = inspection->columns.columns[number]->values;
  for (int32_t i = 0; i < rows.count; i++) scratch[i] = values[group_row(rows, i)];
  Sample sample;
  sample_of_array(&sample, task, scratch, copy_finite(scratch, scratch, rows.count));
  RuleSetting by_auto = rule_default(auto_rule());
  Fences fences = rule_fences(&by_auto, &sample);
  for (int32_t i = 0; i < rows.count && task_tick(task, 1); i++) {
    int32_t row = group_row(rows, i);
    if (!side_is_outlier(fences_side(&fences, values[row]))) continue;
    add_finding(task, &inspection->findings,
                (Finding){row, number, CAUSE_EXTREME, .confidence = 0.9},
                "Far from the column's other values, which are about %s.",
                decimal_text_rounded(fences.anchor_low, 3).text);
  }
}

void check_numbers(Task *task, Inspection *inspection) {
  const Dataset *data = inspection->data;
  ArenaMark mark = arena_mark(task);
  double *scratch = arena_alloc(task, data->largest_group, sizeof *scratch);
  for (int number = 0; number < inspection->columns.count; number++) {
    if (inspection->columns.columns[number]->kind != KIND_MEASUREMENT) continue;
    for (int32_t group = 0; group < data->group_count && task_tick(task, 32); group++) {
      check_group(task, inspection, number, dataset_group(data, group), scratch);
    }
  }
  arena_release(task, mark);
}
