#include "dataset/unreadable.h"

#include "dataset/column_reader.h"
#include "dataset/steps.h"
#include "text/times.h"

#define MARK_REMEDY                                                                                \
  "set the option decimal_mark = '.' if the file writes one and a half as 1.5, or decimal_mark = " \
  "',' if as 1,5"

enum { HEADER_ROWS = 5 };

static CellProblem problem_of_unit(const Unit *column_unit, const Unit *cell_unit) {
  CellProblem problem = {.remedy = "correct it, or convert the column to one unit in a view"};
  if (!cell_unit->kind) {
    sqlite3_snprintf(sizeof problem.cause, problem.cause, "lacks the %s of its column",
                     column_unit->text);
  } else if (column_unit->kind) {
    sqlite3_snprintf(sizeof problem.cause, problem.cause, "is not in %s, as its column is",
                     column_unit->text);
  } else {
    sqlite3_snprintf(sizeof problem.cause, problem.cause, "has a unit that its column lacks");
  }
  return problem;
}

static CellProblem problem_of_text(Cell cell, bool may_be_header) {
  CellProblem problem = {.cause = "is not a number"};
  bool could_be_listed = cell.type == SQLITE_TEXT && cell.length <= 20 &&
                         !memchr(cell.bytes, '\'', (size_t)cell.length) &&
                         !memchr(cell.bytes, ',', (size_t)cell.length) &&
                         !memchr(cell.bytes, '"', (size_t)cell.length);
  sqlite3_snprintf(sizeof problem.remedy, problem.remedy,
                   "correct it, or to treat it as missing set the option missing_values = %s%s",
                   could_be_listed ? cell_text(cell).text : "'...'",
                   may_be_header ? "; if it is a header, import again with --skip" : "");
  return problem;
}

double middle_of_range(const Column *column, Cell cell) {
  if (cell.type != SQLITE_TEXT || cell.length < 3) return NAN;
  const char *dash = memchr(cell.bytes + 1, '-', (size_t)cell.length - 1);
  if (!dash) return NAN;
  ParsedNumber low, high;
  parse_quantity(cell.bytes, dash - cell.bytes, column->notation.mark, &low);
  parse_quantity(dash + 1, cell.bytes + cell.length - (dash + 1), column->notation.mark, &high);
  bool is_range = low.number < high.number && isfinite(high.number - low.number) && !high.is_code &&
                  unit_is_allowed(&column->notation, &high.unit);
  return is_range ? low.number / 2 + high.number / 2 : NAN;
}

CellProblem problem_of_cell(const Column *column, Cell cell, int64_t row) {
  const Notation *notation = &column->notation;
  ParsedNumber parsed;
  cell_quantity(cell, MARK_ANY, &parsed);
  if (parsed.is_dash) {
    CellProblem problem = {.cause = "may mean zero or missing among amounts"};
    sqlite3_snprintf(sizeof problem.remedy, problem.remedy,
                     "set the option missing_values = %s if it means missing, and otherwise write "
                     "0 in its place",
                     cell_text(cell).text);
    return problem;
  }
  if (notation->mark_is_unknown) {
    if (parsed.has_two_readings)
      return (CellProblem){"has two readings, and no other cell shows the decimal mark",
                           MARK_REMEDY};
    return (CellProblem){"is in a column whose decimal mark is unknown", MARK_REMEDY};
  }
  if (!isnan(middle_of_range(column, cell)))
    return (CellProblem){"is a range", "put one number in its place, such as its middle"};
  bool has_stray_word = parsed.unit.kind == UNIT_WORD && !notation->unit.kind;
  if (parsed.status == NUMBER_UNREADABLE || has_stray_word)
    return problem_of_text(cell, row < HEADER_ROWS && column->tally.unreadable <= HEADER_ROWS);
  if (!unit_is_allowed(notation, &parsed.unit))
    return problem_of_unit(&notation->unit, &parsed.unit);
  if (parsed.has_two_readings)
    return (CellProblem){"has two readings, in a column with both decimal marks", MARK_REMEDY};
  return (CellProblem){"has another decimal mark than its column", "correct it"};
}

int64_t first_problem_row(const Column *column, GroupRows rows) {
  int64_t first = -1;
  CellCursor cursor = {0};
  for (int32_t i = 0; i < rows.count; i++) {
    int32_t row = group_row(rows, i);
    if (!is_unreadable(column->values[row])) continue;
    if (!column->notation.mark_is_unknown) return row;
    ParsedNumber parsed;
    cell_quantity(column_cell(column, row, &cursor), MARK_ANY, &parsed);
    if (parsed.has_two_readings) return row;
    if (first < 0) first = row;
  }
  return first;
}

void refuse_unreadable(Task *task, const Dataset *data, const Column *column) {
  if (column->tally.unreadable == 0 || !task_ok(task)) return;
  int64_t row = first_problem_row(column, (GroupRows){.count = (int32_t)data->rows});
  assert(row >= 0);
  CellCursor cursor = {0};
  Cell cell = column_cell(column, row, &cursor);
  CellProblem problem = problem_of_cell(column, cell, row);
  const char *remedy = problem.remedy;
  if (!column->notation.mark_is_unknown && data->rows > HEADER_ROWS &&
      !is_mostly_numbers(task, data, column)) {
    bool is_time = cell.type == SQLITE_TEXT && is_a_time(parse_time(cell.bytes, cell.length));
    remedy = is_time ? "the column holds times, so turn them into numbers in a view, as with "
                       "julianday(to_time(x))"
                     : "nor is most of the column, so name another";
  }
  task_fail(task, "%s (column %s, row %s) %s; %s", cell_text(cell).text, column->name,
            dataset_row_name(data, row).text, problem.cause, remedy);
}
