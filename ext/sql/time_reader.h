// The cells of a column of times: all dates, or all numbers. Only the whole column shows whether
// the day, the month or the year comes first, the century, and whether 20240131 is a date; so a
// reading stands until time_reader_finish() corrects it.
#ifndef OUTLIER_SQL_TIME_READER_H
#define OUTLIER_SQL_TIME_READER_H

#include "base/wide.h"
#include "sql/cell.h"
#include "text/date_style.h"

// Starts zeroed, but for what the caller may set.
typedef struct {
  DateOrder order;   // the caller's, or else what the cells have shown
  const char *place; // for messages, as in " (order_by column day)"; may be NULL

  bool has_dates, has_numbers;
  bool has_plain_number; // one that is no date
  DateTally tally;
  struct OpenReading *open; // those that may need correcting
  int64_t open_count, open_capacity;
  CellText first_misfit[YEAR_FIRST + 1]; // by order, the first open cell that it cannot read
} TimeReader;

// As parse_time(), for a cell of any type.
INTERNAL ParsedTime cell_time(Cell cell);

// Takes a cell that is not missing. For a date, sets its Unix time, with `low` holding what the
// double `high` had to leave out. Otherwise returns false, and the caller reads it as a number.
INTERNAL bool read_date_cell(Task *task, TimeReader *reader, Cell cell, int64_t row, Wide *time);

// For a cell that is neither.
INTERNAL void fail_not_a_time(Task *task, const TimeReader *reader, Cell cell);

// Corrects times[row * stride]. If the order is still in doubt, fails, and ends
// the message with `advice`.
INTERNAL void time_reader_finish(Task *task, TimeReader *reader, double *times, int stride,
                                 const char *advice);
INTERNAL void time_reader_end(TimeReader *reader);

#endif
