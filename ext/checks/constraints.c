// Finding the rows that break a profile's bounds, decimals or rules.
#include "checks/constraints.h"

#include "stats/roundness.h"
#include "text/decimal.h"

enum { ROWS_FOR_STEP = 2000 };

// The unit of the last place that a column is written to.
static double step_of_column(Task *task, const Column *column, int64_t rows) {
  if (column->has_times) return 0;
  if (!isnan(column->stated->decimals)) return decimal_value(1, -(int)column->stated->decimals);
  GroupRows first = {.count = (int32_t)min_int(rows, ROWS_FOR_STEP)};
  Levels values = rank_levels(task, column->values, first);
  Roundness roundness;
  roundness_fit(&roundness, task, &values, -INFINITY, INFINITY);
  double largest = 0;
  for (int32_t i = 0; i < values.count && task_ok(task); i++)
    largest = max_real(largest, fabs(values.met[i].value));
  levels_end(&values);
  return min_real(step_at(&roundness, largest), 1);
}

static bool states_numbers(const ColumnProfile *stated) {
  return is_constrained(stated) || !isnan(stated->decimals);
}

ConstrainedRow constrained_row_begin(Task *task, Inspection *inspection, bool only_stated) {
  const Dataset *data = inspection->data;
  int width = data->profile.column_count;
  ConstrainedRow row = {task,
                        inspection,
                        &data->profile,
                        .columns = arena_alloc_zeroed(task, width, sizeof(Column *)),
                        .steps = arena_alloc_zeroed(task, width, sizeof(double)),
                        .is_doubted = arena_alloc(task, width, sizeof(bool)),
                        .suggested = arena_alloc(task, width, sizeof(double))};
  row.cells = (RuleRow){arena_alloc(task, width, sizeof(double)), row.steps};
  for (int i = 0; i < inspection->columns.count && task_ok(task); i++) {
    const Column *column = inspection->columns.columns[i];
    if (column->has_levels || (only_stated && !states_numbers(column->stated))) continue;
    row.columns[column->index] = column;
    row.steps[column->index] = step_of_column(task, column, data->rows);
  }
  return row;
}

static void mark_wrong_cells(const ConstrainedRow *row, const Column *column, bool *is_marked) {
  const ColumnProfile *stated = column->stated;
  int64_t rows = row->inspection->data->rows;
  bool has_decimals = !isnan(stated->decimals) && !column->has_times;
  double step = row->steps[column->index];
  for (int64_t i = 0; i < rows; i++) {
    double x = column->values[i];
    if (is_out_of_bounds(stated, x) || (has_decimals && !is_on_step(x, step))) is_marked[i] = true;
  }
  task_tick(row->task, 2 * rows);
}

static void mark_broken_rows(ConstrainedRow *row, const RowRule *rule, bool *is_marked) {
  int64_t rows = row->inspection->data->rows;
  for (int32_t i = 0; i < rows && task_tick(row->task, 2 * (int64_t)rule->step_count); i++) {
    for (int j = 0; j < rule->columns.count; j++) {
      int index = rule->columns.columns[j];
      row->cells.values[index] = value_in_rules(row->columns[index], i);
    }
    if (row_breaks_rule(rule, row->cells)) is_marked[i] = true;
  }
}

// Takes in the findings from `next` on that are in this row, and returns where they end.
static int64_t read_mended_row(ConstrainedRow *row, int64_t next, int64_t known) {
  for (int i = 0; i < row->profile->column_count; i++) {
    row->cells.values[i] = value_in_rules(row->columns[i], row->row);
    row->is_doubted[i] = false;
    row->suggested[i] = NAN;
  }
  const Finding *findings = row->inspection->findings.items;
  for (; next < known && findings[next].row <= row->row; next++) {
    const Finding *finding = &findings[next];
    if (finding->row < row->row || finding->column == EVERY_COLUMN) continue;
    const Column *column = row->inspection->columns.columns[finding->column];
    row->is_doubted[column->index] = !finding->is_sure;
    double mended = cell_number(finding->suggestion, column->notation.mark).number;
    if (!finding->is_sure) row->suggested[column->index] = mended;
    if (!finding->is_sure || !row->columns[column->index]) continue;
    bool is_same_time = column->has_times && finding->suggestion.type != SQLITE_NULL;
    if (!is_same_time) row->cells.values[column->index] = mended;
  }
  return next;
}

void check_constraints(Task *task, Inspection *inspection) {
  const Profile *profile = &inspection->data->profile;
  if (!profile->is_given) return;
  merge_findings(task, &inspection->findings);
  ArenaMark mark = arena_mark(task);
  ConstrainedRow row = constrained_row_begin(task, inspection, true);
  bool *is_marked = arena_alloc_zeroed(task, inspection->data->rows, sizeof(bool));
  for (int i = 0; i < profile->column_count && task_ok(task); i++) {
    if (row.columns[i]) mark_wrong_cells(&row, row.columns[i], is_marked);
  }
  for (int i = 0; i < profile->rule_count; i++)
    mark_broken_rows(&row, &profile->rules[i], is_marked);
  int64_t next = 0, known = inspection->findings.count;
  for (row.row = 0; row.row < inspection->data->rows && task_tick(task, 1); row.row++) {
    if (!is_marked[row.row]) continue;
    next = read_mended_row(&row, next, known);
    list_broken_constraints(&row);
  }
  arena_release(task, mark);
}
