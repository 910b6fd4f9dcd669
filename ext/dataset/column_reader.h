// Reading cells into a column, under its notation.
#ifndef OUTLIER_DATASET_COLUMN_READER_H
#define OUTLIER_DATASET_COLUMN_READER_H

#include "dataset/column.h"

// Of a column that holds more long texts than this, such as documents, only their starts are kept.
enum { LONG_CELL = 200, MOST_LONG_BYTES = 16000000 };

// A bare number may stand among amounts or kilograms, but not among percentages or thousands.
INTERNAL bool unit_is_allowed(const Notation *notation, const Unit *unit);

// What a cell is to its column, given what it spells under the column's decimal mark.
INTERNAL NumberStatus status_in_column(const Notation *notation, Cell cell,
                                       const ParsedNumber *parsed);

// Keeps and tallies the column's next cell, and returns what `values` should hold for it.
INTERNAL double column_read_cell(Task *task, Column *column, Cell cell);
INTERNAL double column_read_any_value(Task *task, Column *column, sqlite3_value *value);

// The same for an SQL value, with a short way for a plain number.
static inline double column_read_value(Task *task, Column *column, sqlite3_value *value) {
  int type = sqlite3_value_type(value);
  if (type > SQLITE_FLOAT || column->notation.missing_values.count > 0)
    return column_read_any_value(task, column, value);
  double x = sqlite3_value_double(value);
  if (type == SQLITE_FLOAT) {
    column->tally.reals++;
    cell_log_add_tag(task, &column->stored, LOG_SOME_REAL);
    return x;
  }
  if (fabs(x) >= 0x1p53) return column_read_any_value(task, column, value);
  cell_log_add_tag(task, &column->stored, LOG_SOME_INTEGER);
  return x;
}

// Reads the cells again, after the notation has changed. Under MARK_BOTH, a row's decimal mark is
// group_marks[group_of[row]].
INTERNAL void column_read_again(Task *task, Column *column, int64_t rows, const int32_t *group_of,
                                const int *group_marks);

// Makes a cell a code or a total.
INTERNAL void column_set_aside(Task *task, Column *column, int64_t row, CellState state);

INTERNAL void column_end(Column *column);

#endif
