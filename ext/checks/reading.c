// What reading the table has already shown: cells that are no numbers among numbers, codes for
// missing values, and columns that cannot be read until the user says how.
#include "checks/checks.h"
#include "dataset/unreadable.h"
#include "text/decimal.h"

static void add_unreadable(Task *task, Inspection *inspection, int number, int32_t row) {
  const Column *column = inspection->columns.columns[number];
  CellCursor cursor = {0};
  Cell cell = column_cell(column, row, &cursor);
  CellProblem problem = problem_of_cell(column, cell, row);
  Finding finding = {row, number, CAUSE_UNREADABLE, .confidence = 1};
  if (column->notation.mark_is_unknown) {
    finding.row = EVERY_ROW;
    finding.cause = CAUSE_AMBIGUOUS;
  } else {
    finding.suggestion = cell_as_whole(real_or_null(middle_of_range(column, cell)));
  }
  add_finding(task, &inspection->findings, finding, "%s %s; %s.", cell_text(cell).text,
              problem.cause, problem.remedy);
}

static void add_code(Task *task, Inspection *inspection, int number, int32_t row) {
  const Column *column = inspection->columns.columns[number];
  Finding finding = {row, number, CAUSE_MISSING_CODE, .confidence = 0.99, .is_sure = true};
  add_finding(task, &inspection->findings, finding,
              "%s is spelt as a code for a missing value, and stands apart from the other values.",
              decimal_text(number_as_written(column, row)).text);
}

void check_reading(Task *task, Inspection *inspection) {
  int32_t rows = (int32_t)inspection->data->rows;
  for (int number = 0; number < inspection->columns.count; number++) {
    const Column *column = inspection->columns.columns[number];
    if (column->kind != KIND_MEASUREMENT) continue;
    if (column->tally.unreadable + column->tally.codes == 0) continue;
    if (column->notation.mark_is_unknown) {
      int64_t example = first_problem_row(column, (GroupRows){.count = rows});
      add_unreadable(task, inspection, number, (int32_t)example);
      continue;
    }
    for (int32_t row = 0; row < rows && task_tick(task, 1); row++) {
      CellState state = column_state(column, row);
      if (state == STATE_UNREADABLE) add_unreadable(task, inspection, number, row);
      if (state == STATE_CODE) add_code(task, inspection, number, row);
    }
  }
}
