// Which cell of a row breaks a profile's constraints, and what it should be. A repair *fits* if the
// cell then satisfies all that the profile says of it.
#include "checks/constraints.h"
#include "checks/numbers.h"
#include "stats/slips/slip.h"
#include "text/decimal.h"

// Nearer to its bound than this ratio, a value may only show that the bound is too tight.
#define FAR_PAST_BOUND 1.5

// A negative number is no slip of sign if it is under this share of the high bound.
#define LEAST_SIGNED_SHARE 0.02

typedef struct {
  int index;            // of the column
  const SlipForm *slip; // NULL if the value comes from a rule
  double value;
  int count; // of the repairs that fit; the other members are of the last
} Repair;

static bool is_in_rule(const RowRule *rule, int index) {
  return column_list_has(rule->columns, index);
}

static bool is_wrong_alone(const ConstrainedRow *row, int index, double x) {
  const Column *column = row->columns[index];
  if (column->has_times)
    return !isnan(x) && is_out_of_bounds(column->stated, column->values[row->row]);
  bool has_decimals = !isnan(column->stated->decimals);
  return is_out_of_bounds(column->stated, x) || (has_decimals && !is_on_step(x, row->steps[index]));
}

static bool can_be_blamed(const ConstrainedRow *row, int index) {
  return row->columns[index] && !is_allowed_cell(row->columns[index], row->row);
}

// How many of the cell's rules the row breaks if the cell is x; only equations, if asked.
static int count_broken(ConstrainedRow *row, int index, double x, bool only_equations) {
  double written = row->cells.values[index];
  row->cells.values[index] = x;
  int broken = 0;
  for (int i = 0; i < row->profile->rule_count; i++) {
    const RowRule *rule = &row->profile->rules[i];
    if (only_equations && rule->accepts != SIDES_ARE_EQUAL) continue;
    if (is_in_rule(rule, index) && task_tick(row->task, 2 * (int64_t)rule->step_count))
      broken += row_breaks_rule(rule, row->cells);
  }
  row->cells.values[index] = written;
  return broken;
}

static bool repair_fits(ConstrainedRow *row, int index, double x) {
  return isfinite(x) && !is_wrong_alone(row, index, x) && count_broken(row, index, x, false) == 0;
}

static double round_to_step(double x, double step) {
  return decimal_round(x, (int)lround(log10(step)));
}

// Adds the slips that fit one cell. Degrees and mistyped digits are left out, since they nearly
// always fit.
static void try_slips(ConstrainedRow *row, int index, Repair *found) {
  if (!can_be_blamed(row, index) || row->columns[index]->has_times) return;
  Origin origins[MAX_ORIGINS];
  int count = list_origins(row->cells.values[index], row->steps[index], origins);
  for (int i = 0; i < count; i++) {
    const SlipForm *slip = slip_at(origins[i].slip);
    double x = origins[i].numbers.low / 2 + origins[i].numbers.high / 2;
    if (slip->kind == SLIP_UNIT) x = round_to_step(x, row->steps[index]);
    if (slip->offset != 0 || origins[i].slip == SLIP_OF_TYPO || !repair_fits(row, index, x))
      continue;
    *found = (Repair){index, slip, x, found->count + 1};
  }
}

// The one value of a cell at which its equations hold, or NaN.
static double solve_for_cell(ConstrainedRow *row, int index) {
  if (!can_be_blamed(row, index) || row->columns[index]->has_times) return NAN;
  double step = row->steps[index];
  for (int i = 0; i < row->profile->rule_count; i++) {
    const RowRule *rule = &row->profile->rules[i];
    if (rule->accepts != SIDES_ARE_EQUAL || !is_in_rule(rule, index)) continue;
    double x = solve_row_rule(rule, row->cells, index);
    if (isfinite(x) && repair_fits(row, index, round_to_step(x, step)))
      return round_to_step(x, step);
  }
  return NAN;
}

// Rounding may leave an equation a step of play, but no more.
static bool is_only_solution(ConstrainedRow *row, int index, double x) {
  double play = 2 * row->steps[index];
  return !isnan(x) && !repair_fits(row, index, x + play) && !repair_fits(row, index, x - play);
}

static void list_repair(ConstrainedRow *row, Repair repair, Finding finding, const char *evidence) {
  const Column *column = row->columns[repair.index];
  finding.row = row->row;
  finding.column = checked_number(row->inspection, repair.index);
  finding.cause = repair.slip ? cause_of_slip(repair.slip->kind) : CAUSE_RULE;
  finding.suggestion = real_or_null(repair.value);
  if (column_places(column) <= 0) finding.suggestion = cell_as_whole(finding.suggestion);
  const char *words = !repair.slip         ? NULL
                      : repair.slip->words ? repair.slip->words
                                           : "Two digits changed places";
  if (words) {
    add_finding(row->task, &row->inspection->findings, finding, "%s: as written, it %s.", words,
                evidence);
  } else {
    add_finding(row->task, &row->inspection->findings, finding, "It %s.", evidence);
  }
  row->cells.values[repair.index] = finding.is_sure ? repair.value : NAN;
}

static bool is_far_past_bounds(const ColumnProfile *stated, double x) {
  if (!is_out_of_bounds(stated, x)) return false;
  double bound = x < stated->low ? stated->low : stated->high;
  if (x * bound <= 0) return !(fabs(x) < LEAST_SIGNED_SHARE * fabs(stated->high));
  return max_real(x / bound, bound / x) >= FAR_PAST_BOUND;
}

// A refund has several negative cells, and none is a slip.
static bool has_other_negative(const ConstrainedRow *row, int index) {
  for (int i = 0; i < row->profile->column_count; i++) {
    if (i == index || !row->columns[i]) continue;
    if (row->columns[i]->values[row->row] < 0 && row->columns[i]->stated->low >= 0) return true;
  }
  return false;
}

// Bounds that span a factor of ten are those of a long tail, whose true giants end in zeros too. A
// repair that only touches a bound is no likelier.
static bool is_pinned_by_bounds(ConstrainedRow *row, Repair repair) {
  const ColumnProfile *stated = row->columns[repair.index]->stated;
  if (repair.value == stated->low || repair.value == stated->high) return false;
  if (repair.slip->kind != SLIP_SCALE) return true;
  double others[] = {repair.value / 10, repair.value * 10};
  for (int i = 0; i < COUNT_OF(others); i++) {
    if (!is_out_of_bounds(stated, others[i]) &&
        count_broken(row, repair.index, others[i], false) == 0)
      return false;
  }
  return true;
}

// Whether the cell may have changed places with another that has bounds on both sides.
static bool may_be_swapped(ConstrainedRow *row, int index, double x) {
  for (int i = 0; i < row->profile->column_count; i++) {
    const Column *other = row->columns[i];
    if (i == index || !other || other->has_times) continue;
    bool takes_x =
        x >= other->stated->low && x <= other->stated->high && !is_wrong_alone(row, i, x);
    if (takes_x && repair_fits(row, index, other->values[row->row])) return true;
  }
  return false;
}

static CellText text_of_bound(const Column *column, double bound) {
  if (!column->has_times) return cell_text(real_cell(bound));
  CellText text;
  sqlite3_snprintf(sizeof text.text, text.text, "%.10s", time_text(floor(bound)).text);
  return text;
}

static void describe_wrong_cell(const Column *column, double x, char *text, int size) {
  const ColumnProfile *stated = column->stated;
  if (is_out_of_bounds(stated, x)) {
    bool is_low = x < stated->low;
    sqlite3_snprintf(size, text, "is %s the profile's bound of %s", is_low ? "below" : "above",
                     text_of_bound(column, is_low ? stated->low : stated->high).text);
  } else {
    sqlite3_snprintf(size, text, "has more decimal places than the profile's %d",
                     (int)stated->decimals);
  }
}

// The row's other wrong cells are blank meanwhile.
static void list_wrong_cell(ConstrainedRow *row, const Column *column) {
  int index = column->index;
  double x = column->has_times ? column->values[row->row] : row->cells.values[index];
  bool is_far = !column->has_times && is_far_past_bounds(column->stated, x);
  Repair repair = {index, .value = NAN};
  try_slips(row, index, &repair);
  bool has_equation = count_broken(row, index, row->cells.values[index], true) > 0;
  bool is_plain = is_far || has_equation || !is_out_of_bounds(column->stated, x);
  bool has_one_slip = repair.count == 1 && (has_equation || repair.slip->kind != SLIP_UNIT);
  bool is_sure = has_one_slip && (has_equation || (is_far && is_pinned_by_bounds(row, repair)));
  if (!has_one_slip || !is_plain) {
    repair = (Repair){index, .value = has_equation ? solve_for_cell(row, index) : NAN};
    is_sure = is_far && is_only_solution(row, index, repair.value);
  }
  if (x < 0 && has_other_negative(row, index)) is_sure = false;
  if (is_sure && !has_equation && may_be_swapped(row, index, x)) is_sure = false;
  // Another check knows the table, so its suggestion stands if it fits too.
  double suggested = row->suggested[index];
  if (repair_fits(row, index, suggested) && !(is_sure && suggested == repair.value)) {
    row->cells.values[index] = NAN;
    return;
  }
  char evidence[160];
  describe_wrong_cell(column, x, evidence, sizeof evidence);
  list_repair(row, repair, (Finding){.confidence = is_far || has_equation ? 0.99 : 0.6, is_sure},
              evidence);
}

static void list_wrong_cells(ConstrainedRow *row) {
  int width = row->profile->column_count;
  ArenaMark mark = arena_mark(row->task);
  double *wrong = arena_alloc(row->task, width, sizeof *wrong);
  for (int i = 0; wrong && i < width; i++) {
    double *value = &row->cells.values[i];
    wrong[i] =
        row->columns[i] && is_wrong_alone(row, i, *value) && can_be_blamed(row, i) ? *value : NAN;
    if (!isnan(wrong[i])) *value = NAN;
  }
  for (int i = 0; wrong && i < width; i++) {
    if (isnan(wrong[i]) || !row->columns[i]) continue;
    row->cells.values[i] = wrong[i];
    list_wrong_cell(row, row->columns[i]);
  }
  arena_release(row->task, mark);
}

// Two equations name the cell that they share. Otherwise a slip may, or another check's doubt.
static void list_broken_rule(ConstrainedRow *row, const RowRule *rule) {
  Repair repair = {NO_COLUMN, .value = NAN};
  int first = NO_COLUMN, doubted = NO_COLUMN, shared = NO_COLUMN, shared_count = 0;
  for (int i = rule->columns.count - 1; i >= 0; i--) {
    int index = rule->columns.columns[i];
    if (!can_be_blamed(row, index)) continue;
    first = index;
    if (row->is_doubted[index]) doubted = index;
    try_slips(row, index, &repair);
    if (count_broken(row, index, row->cells.values[index], true) > 1 &&
        !isnan(solve_for_cell(row, index))) {
      shared = index;
      shared_count++;
    }
  }
  if (first == NO_COLUMN) return;
  bool is_equation = rule->accepts == SIDES_ARE_EQUAL;
  bool is_sure = is_equation && repair.count == 1 && repair.slip->kind != SLIP_UNIT &&
                 (doubted == NO_COLUMN || doubted == repair.index);
  if (!is_sure && shared_count == 1) {
    repair = (Repair){shared, .value = solve_for_cell(row, shared)};
    is_sure = is_only_solution(row, shared, repair.value);
  } else if (!is_sure && (repair.count != 1 || repair.slip->kind != SLIP_SCALE ||
                          (doubted != NO_COLUMN && doubted != repair.index))) {
    int index = doubted != NO_COLUMN ? doubted : first;
    repair = (Repair){index, .value = solve_for_cell(row, index)};
  }
  char evidence[LONGEST_RULE + 64];
  sqlite3_snprintf(sizeof evidence, evidence, "%sbreaks the rule %s",
                   is_sure || rule->columns.count == 1 ? "" : "or another cell of the row ",
                   rule->text);
  list_repair(row, repair, (Finding){.confidence = is_sure ? 0.99 : 0.5, is_sure}, evidence);
}

void list_broken_constraints(ConstrainedRow *row) {
  list_wrong_cells(row);
  for (int i = 0; i < row->profile->rule_count; i++) {
    const RowRule *rule = &row->profile->rules[i];
    if (!task_tick(row->task, 2 * (int64_t)rule->step_count)) return;
    if (row_breaks_rule(rule, row->cells)) list_broken_rule(row, rule);
  }
}
