// Settling how a column is written: as it is stated, or else as all of its cells show.
#include "dataset/column_reader.h"
#include "dataset/steps.h"

void begin_notation(Task *task, const DatasetRequest *request, Column *column) {
  const ColumnProfile *stated = column->stated;
  Notation *notation = &column->notation;
  int mark = argument_choice(task, request->arguments, "decimal_mark");
  if (request->marks) notation->mark = request->marks[column->index];
  if (mark != NO_CHOICE) notation->mark = MARK_POINT + mark;
  if (stated->mark) notation->mark = stated->mark;

  int order = argument_choice(task, request->arguments, "date_order");
  if (order != NO_CHOICE) notation->dates.order = DAY_FIRST + order;
  if (stated->date_order) notation->dates.order = stated->date_order;

  notation->unit = stated->unit;
  notation->has_settled_unit = stated->unit.kind != UNIT_NONE;
  notation->dash_may_be_zero = stated->unit.kind == UNIT_CURRENCY;

  MissingValues *missing = &notation->missing_values;
  read_missing_values(task, argument(request->arguments, "missing_values"), missing);
  for (int i = 0; i < stated->missing.count; i++)
    add_missing_value(task, missing, stated->missing.values[i].word);
}

static ParsedNumber parse_stored_cell(const Column *column, int64_t row, CellCursor *cursor) {
  ParsedNumber parsed;
  cell_quantity(column_cell(column, row, cursor), MARK_ANY, &parsed);
  return parsed;
}

// Boyer and Moore's vote finds the unit of most of the cells that have one, if there is such a
// unit.
static Unit commonest_unit(Task *task, const Column *column, int64_t rows, int64_t *count) {
  CellCursor cursor = {0};
  Unit leader = {0};
  int64_t lead = 0;
  for (int64_t row = 0; row < rows && task_tick(task, 16); row++) {
    Unit unit = parse_stored_cell(column, row, &cursor).unit;
    if (!unit.kind) continue;
    if (lead == 0) leader = unit;
    lead += units_equal(&unit, &leader) ? 1 : -1;
  }
  *count = 0;
  for (int64_t row = 0; row < rows && task_tick(task, 16); row++) {
    Unit unit = parse_stored_cell(column, row, &cursor).unit;
    *count += units_equal(&unit, &leader);
  }
  return leader;
}

// Returns whether that makes some cell unreadable.
static bool settle_unit(Task *task, Column *column, int64_t rows) {
  const Tally *tally = &column->tally;
  Notation *notation = &column->notation;
  int64_t numbers = count_numbers(column, rows);
  int64_t bare = numbers - tally->with_unit, count = tally->with_unit;
  Unit unit = tally->units_differ ? commonest_unit(task, column, rows, &count) : tally->first_unit;
  // A currency is one however rare, but % must outnumber the bare numbers, and a word be shared
  // too.
  bool is_shared = count > bare && (unit.kind != UNIT_WORD || (count >= 2 && 2 * count > numbers));
  notation->has_settled_unit = true;
  if (unit.kind == UNIT_CURRENCY || is_shared) notation->unit = unit;
  bool are_amounts = notation->unit.kind == UNIT_CURRENCY || tally->in_parentheses > 0;
  notation->dash_may_be_zero = are_amounts;

  if (tally->units_differ || (are_amounts && tally->dashes > 0)) return true;
  return !unit_is_allowed(notation, &unit) || (bare > 0 && unit_changes_scale(&notation->unit));
}

static int commoner_mark(const int64_t *sure_marks) {
  if (sure_marks[MARK_POINT] > sure_marks[MARK_COMMA]) return MARK_POINT;
  return sure_marks[MARK_COMMA] > 0 ? MARK_COMMA : MARK_ANY;
}

// Files from several places may have been joined, so each group gets the commoner of its own marks.
static void read_by_group_marks(Task *task, const Dataset *data, Column *column) {
  CellCursor cursor = {0};
  int *marks = arena_alloc(task, data->group_count, sizeof(int));
  for (int32_t group = 0; marks && group < data->group_count; group++) {
    GroupRows rows = dataset_group(data, group);
    int64_t sure_marks[MARK_BOTH] = {0};
    for (int32_t i = 0; i < rows.count && task_tick(task, 32); i++) {
      ParsedNumber parsed = parse_stored_cell(column, group_row(rows, i), &cursor);
      if (!parsed.has_two_readings) sure_marks[parsed.mark]++;
    }
    marks[group] = commoner_mark(sure_marks);
  }
  column->notation.mark = MARK_BOTH;
  if (marks) column_read_again(task, column, data->rows, data->group_of, marks);
}

// At first 1.234 was read with a decimal point, and 1,234 not at all.
static void adopt_decimal_mark(Task *task, const Dataset *data, Column *column, int mark) {
  const Tally *tally = &column->tally;
  bool changes_a_cell = tally->sure_marks[MARK_BOTH - mark] > 0 ||
                        (mark == MARK_POINT ? tally->ambiguous : tally->two_readings) > 0;
  column->notation.mark = mark;
  if (changes_a_cell) column_read_again(task, column, data->rows, NULL, NULL);
}

void settle_notation(Task *task, const Dataset *data, Column *column) {
  if (!column->notation.has_settled_unit && settle_unit(task, column, data->rows))
    column_read_again(task, column, data->rows, NULL, NULL);
  if (column->notation.mark != MARK_ANY) return;
  const int64_t *sure_marks = column->tally.sure_marks;
  column->notation.has_both_marks = sure_marks[MARK_POINT] > 0 && sure_marks[MARK_COMMA] > 0;
  if (data->group_of && column->notation.has_both_marks) {
    read_by_group_marks(task, data, column);
  } else if (commoner_mark(sure_marks) != MARK_ANY) {
    adopt_decimal_mark(task, data, column, commoner_mark(sure_marks));
  }
}

int decimal_mark_of_columns(const Dataset *data) {
  int marks = MARK_ANY;
  for (int i = 0; i < data->column_count; i++) {
    if (data->columns[i].kind == KIND_MEASUREMENT) marks |= data->columns[i].notation.mark;
  }
  return marks;
}

// 980 beside 1.460 suggests that the points group thousands.
static bool has_whole_number(Task *task, const Column *column, int64_t rows) {
  CellCursor cursor = {0};
  for (int64_t row = 0; row < rows && task_tick(task, 16); row++) {
    double x = column->values[row];
    if (x != 0 && x == floor(x) && parse_stored_cell(column, row, &cursor).is_integer) return true;
  }
  return false;
}

void settle_decimal_mark(Task *task, const Dataset *data, Column *column, int mark_of_others) {
  if (mark_of_others == MARK_POINT || mark_of_others == MARK_COMMA) {
    adopt_decimal_mark(task, data, column, mark_of_others);
  } else if (mark_of_others == MARK_BOTH || column->tally.ambiguous > 0 ||
             has_whole_number(task, column, data->rows)) {
    column->notation.mark_is_unknown = true;
    column_read_again(task, column, data->rows, NULL, NULL);
  }
}
