#include "tables/totals.h"

#include "stats/extent.h"
#include "stats/rules/auto.h"

// The share of the terms' sizes by which two sums of them may differ.
#define SUM_TOLERANCE 1e-9

// A total is still recognised if up to this share of its terms are missing or wrong. Each of those
// may have been up to this multiple of the largest good term.
#define UNKNOWN_SHARE 0.2
#define UNKNOWN_MULTIPLE 1.5

// Without fences, a number is far from the rest if it is this multiple of the largest.
#define FAR_MULTIPLE 3

// The cells of a column but one. The good ones are the numbers within some fences.
typedef struct {
  double sum, sum_of_sizes; // of all the numbers
  double good_sum;
  Extent good_range; // takes in 0
  int32_t unknown;   // the cells that are not good
} Addends;

// A spreadsheet sums more decimal places than it saves. The roundings add up as a random walk does.
static double rounding_of_sum(const Column *column, int32_t terms) {
  int places = column_places(column);
  if (places == 0 || places == ANY_PLACES) return 0;
  return sqrt(terms) * pow(10, -places);
}

static Addends terms_without(Task *task, const Column *column, GroupRows group, int32_t position,
                             const Fences *fences) {
  Addends terms = {0};
  for (int32_t i = 0; i < group.count && task_tick(task, 2); i++) {
    if (i == position) continue;
    double x = column->values[group_row(group, i)];
    if (isfinite(x)) {
      terms.sum += x;
      terms.sum_of_sizes += fabs(x);
    }
    if (isfinite(x) && !side_is_outlier(fences_side(fences, x))) {
      terms.good_sum += x;
      terms.good_range = extent_with(terms.good_range, x);
    } else {
      terms.unknown++;
    }
  }
  return terms;
}

static bool is_sum_of(const Addends *terms, const Column *column, GroupRows group, double x) {
  double tolerance = SUM_TOLERANCE * terms->sum_of_sizes + rounding_of_sum(column, group.count);
  return isfinite(tolerance) && fabs(x - terms->sum) <= tolerance;
}

// The total may have been taken before some of its terms were lost or mistyped.
static bool may_have_been_sum_of(const Addends *terms, GroupRows group, double x) {
  if (terms->unknown == 0 || terms->unknown > UNKNOWN_SHARE * group.count) return false;
  if (fabs(terms->good_sum) < fabs(x) / 2) return false; // terms that cancel would fit any number
  double each_unknown = (x - terms->good_sum) / terms->unknown;
  return each_unknown >= UNKNOWN_MULTIPLE * terms->good_range.low &&
         each_unknown <= UNKNOWN_MULTIPLE * terms->good_range.high;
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
    if (!side_is_outlier(fences_side(fences, x))) continue;
    Addends terms = terms_without(task, column, group, position, fences);
    if (is_sum_of(&terms, column, group, x) || may_have_been_sum_of(&terms, group, x))
      return position;
  }
  return NO_TOTAL;
}

// Whether some other number is positive, and the one at `position` is far above them all. For an
// ordinary number, the first few rows settle it.
static bool is_far_above_others(Task *task, const Column *column, GroupRows group,
                                int32_t position) {
  double x = column->values[group_row(group, position)];
  if (!isfinite(x) || x <= 0) return false;
  bool any_is_positive = false;
  for (int32_t i = 0; i < group.count && task_tick(task, 1); i++) {
    double other = column->values[group_row(group, i)];
    if (i == position || !isfinite(other)) continue;
    if (x <= FAR_MULTIPLE * other) return false;
    any_is_positive |= other > 0;
  }
  return any_is_positive;
}

bool is_row_of_totals(Task *task, const Dataset *data, GroupRows group, int32_t position) {
  if (position > 0 && position < group.count - 1) return false;
  for (int i = 0; i < data->column_count; i++) {
    const Column *column = &data->columns[i];
    if (column->kind != KIND_MEASUREMENT || column->has_levels) continue;
    if (!is_far_above_others(task, column, group, position)) continue;
    Addends terms = terms_without(task, column, group, position, &NO_FENCES);
    if (is_sum_of(&terms, column, group, column->values[group_row(group, position)])) return true;
  }
  return false;
}
