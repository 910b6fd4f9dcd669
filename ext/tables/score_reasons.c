// The columns top_column, top_value and top_expected of outlier_scores.
#include "stats/models/reasons.h"
#include "tables/row_scores.h"

static bool begin_reasons(Task *task, RowScores *result) {
  const Dataset *data = &result->listing.data;
  LazyReasons *reasons = &result->reasons;
  if (reasons->found) return true;
  ArenaMark mark = arena_mark(task);
  reasons->top_columns = arena_alloc(task, data->rows, sizeof(uint8_t));
  reasons->expected = arena_alloc(task, data->rows, sizeof(double));
  reasons->found = arena_alloc_zeroed(task, data->group_count, sizeof *reasons->found);
  arena_keep(task, mark, &result->memory);
  return reasons->found != NULL;
}

// Makes sure of a row's top column, and if asked of its expected value. False if the row has no
// score, and on failure.
static bool find_reasons(Task *task, RowScores *result, int64_t row, bool with_expected) {
  const Dataset *data = &result->listing.data;
  LazyReasons *reasons = &result->reasons;
  if (isnan(result->scores[row]) || !begin_reasons(task, result)) return false;
  int32_t group = dataset_group_of(data, row);
  struct FoundReasons *found = &reasons->found[group];
  bool is_unusual = result->is_unusual[row];
  bool *has_expected = is_unusual ? &found->expected_of_unusual : &found->expected_of_usual;
  if (found->columns && (*has_expected || !with_expected)) return true;

  int32_t *rows = task_alloc(task, dataset_group(data, group).count, sizeof(int32_t));
  if (!rows) return false;
  ScoredRows scored = {.data = complete_rows(task, result, group, rows),
                       .is_unusual = result->is_unusual,
                       .seed = result->seed};
  if (result->stored) {
    scored.stored = &result->stored->model;
    scored.stored_inliers = &result->stored->inliers;
  }
  if (!found->columns && task_ok(task))
    found->columns = find_top_columns(task, &scored, reasons->top_columns);
  if (with_expected && task_ok(task)) {
    *has_expected =
        find_top_expected(task, &scored, reasons->top_columns, is_unusual, reasons->expected);
  }
  sqlite3_free(rows);
  return task_ok(task);
}

// NULL if the row has no score, and on failure.
static const Column *top_column_of(Task *task, TableResult *base, int64_t row) {
  RowScores *result = (RowScores *)base;
  if (!find_reasons(task, result, row, false)) return NULL;
  return result->listing.data.roles[0].columns[result->reasons.top_columns[row]];
}

Cell get_top_column(Task *task, TableResult *base, int64_t row, int variant) {
  (void)variant;
  const Column *column = top_column_of(task, base, row);
  return column ? text_cell(column->name) : NULL_CELL;
}

Cell get_top_value(Task *task, TableResult *base, int64_t row, int variant) {
  (void)variant;
  const Column *column = top_column_of(task, base, row);
  return column ? column_cell(column, row, &((Listing *)base)->cursor) : NULL_CELL;
}

Cell get_top_expected(Task *task, TableResult *base, int64_t row, int variant) {
  (void)variant;
  RowScores *result = (RowScores *)base;
  if (!find_reasons(task, result, row, true)) return NULL_CELL;
  double expected = result->reasons.expected[row];
  return isnan(expected) ? NULL_CELL : real_cell(expected);
}
