#include "tables/totals.h"

#include "stats/rules/auto.h"

// The share of the terms' sizes by which two sums of them may differ.
#define SUM_TOLERANCE 1e-9

// A spreadsheet sums more decimal places than it saves. The roundings add up as a random walk does.
static double rounding_of_sum(const Column *column, int32_t terms) {
  int places = column_places(column);
  if (places == 0 || places == ANY_PLACES) return 0;
  return sqrt(terms) * pow(10, -places);
}

static bool is_sum_of_others(Task *task, const Column *column, GroupRows group, int32_t position) {
  double sum = 0, sizes = 0;
  for (int32_t i = 0; i < group.count && task_tick(task, 1); i++) {
    double x = column->values[group_row(group, i)];
    if (i == position || isnan(x)) continue;
    sum += x;
    sizes += fabs(x);
  }
  double tolerance = SUM_TOLERANCE * sizes + rounding_of_sum(column, group.count);
  return isfinite(sizes) && fabs(column->values[group_row(group, position)] - sum) <= tolerance;
}

// The position of the first number from one end; `step` is 1 or -1. There is a row.
static int32_t outermost_number(const Column *column, GroupRows group, int step) {
  int32_t position = step > 0 ? 0 : group.count - 1;
  int32_t other_end = group.count - 1 - position;
  while (position != other_end && isnan(column->values[group_row(group, position)])) {
    position += step;
  }
  return position;
}

int32_t position_of_total(Task *task, const RuleSetting *setting, const Fences *fences,
                          const Column *column, GroupRows group) {
  bool has_bounds = !isnan(setting->low) || !isnan(setting->high);
  if (setting->rule != auto_rule() || has_bounds || group.count == 0) return NO_TOTAL;
  for (int step = -1; step <= 1; step += 2) {
    int32_t position = outermost_number(column, group, step);
    double x = column->values[group_row(group, position)];
    bool is_far = x < fences->low || x > fences->high;
    if (is_far && is_sum_of_others(task, column, group, position)) return position;
  }
  return NO_TOTAL;
}
