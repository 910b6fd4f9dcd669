// Making sure that a repair leaves the other cells reading as they did; see replacement.h.
#include "dataset/column_reader.h"
#include "repair/replacement.h"
#include "sql/time_reader.h"

struct TableNotation {
  ColumnList columns;
  struct ColumnNotation {
    Notation notation;
    bool has_times;
  } * of_column; // in the order of `columns`
};

// Only text has a notation. A column that shows no decimal mark takes that of the others.
static ColumnList columns_at_risk(Plan *plan, const ColumnForm *forms) {
  Task *task = plan->task;
  int count = plan->table->count;
  bool *has_text = arena_alloc_zeroed(task, count + 1, sizeof(bool));
  ColumnList columns = {0, arena_alloc(task, count, sizeof(int))};
  bool may_lose_mark = false;
  for (int32_t entry = 0; entry < plan->count && task_tick(task, 8); entry++) {
    int column = plan->column_of[entry];
    has_text[column] |= plan_value(plan, entry).type == SQLITE_TEXT ||
                        plan_replacement(plan, entry).type == SQLITE_TEXT;
    may_lose_mark |= forms[column].may_lose_mark;
  }
  for (int column = 0; column < count && task_ok(task); column++) {
    if (has_text[column] || may_lose_mark) columns.columns[columns.count++] = column;
  }
  return columns;
}

// The user may have read the column by another mark than its cells suggest.
static bool has_settled_reading(const Plan *plan, const Column *column) {
  const Notation *notation = &column->notation;
  if (column->has_times) return !notation->order_is_unknown;
  int planned = plan->marks[column->index];
  bool is_as_planned =
      planned == MARK_ANY || (planned == MARK_COMMA) == (notation->mark == MARK_COMMA);
  return column->kind == KIND_MEASUREMENT && !notation->mark_is_unknown && is_as_planned;
}

TableNotation *note_notations(Plan *plan, sqlite3_value *source, const ColumnForm *forms) {
  Task *task = plan->task;
  ColumnList columns = columns_at_risk(plan, forms);
  TableNotation *notations = arena_alloc(task, 1, sizeof *notations);
  struct ColumnNotation *of_column = arena_alloc(task, columns.count, sizeof *of_column);
  if (!of_column) return NULL;
  *notations = (TableNotation){{0, columns.columns}, of_column};
  Dataset data = {0};
  bool is_read = read_table_columns(plan, source, columns, NULL, &data);
  for (int i = 0; is_read && i < columns.count; i++) {
    const Column *column = data.roles[0].columns[i];
    if (forms[column->index].mark_is_assumed || !has_settled_reading(plan, column)) continue;
    assert(column->notation.missing_values.count == 0); // which the dataset would own
    of_column[notations->columns.count] =
        (struct ColumnNotation){column->notation, column->has_times};
    notations->columns.columns[notations->columns.count++] = column->index;
  }
  dataset_end(&data);
  return notations;
}

// NaN for a cell that cannot be read so.
static double value_under(const struct ColumnNotation *reading, Cell cell) {
  if (reading->has_times) {
    ParsedTime time = cell_time(cell);
    return time_in_style(time, reading->notation.dates) + time.fraction;
  }
  ParsedNumber parsed;
  cell_quantity(cell, reading->notation.mark, &parsed);
  return status_in_column(&reading->notation, cell, &parsed) == NUMBER_OK ? parsed.number : NAN;
}

static bool notations_agree(const Notation *a, const Notation *b) {
  return a->mark == b->mark && a->mark_is_unknown == b->mark_is_unknown &&
         units_equal(&a->unit, &b->unit) && a->dates.order == b->dates.order &&
         a->dates.first_year == b->dates.first_year;
}

static void compare_readings(Task *task, const struct ColumnNotation *before, const Column *column,
                             int64_t rows) {
  if (before->has_times != column->has_times ||
      notations_agree(&before->notation, &column->notation))
    return;
  CellCursor cursor = {0};
  for (int64_t row = 0; row < rows && task_tick(task, 64); row++) {
    Cell cell = column_cell(column, row, &cursor);
    double value = value_under(before, cell);
    if (isnan(value) || value == column->values[row]) continue;
    task_fail(task,
              "after this repair, %s in column %s would no longer read as it does; " COPY_ADVICE,
              cell_text(cell).text, column->name);
  }
}

void refuse_changed_readings(Plan *plan, sqlite3_value *source, const TableNotation *before) {
  if (!task_ok(plan->task)) return;
  Dataset data = {0};
  bool is_read = read_table_columns(plan, source, before->columns, NULL, &data);
  for (int i = 0; is_read && i < before->columns.count; i++)
    compare_readings(plan->task, &before->of_column[i], data.roles[0].columns[i], data.rows);
  dataset_end(&data);
}
