// The cells of a column that puts rows in order: all numbers, or all ISO 8601 dates.
#ifndef OUTLIER_SQL_INSTANT_H
#define OUTLIER_SQL_INSTANT_H

#include "base/wide.h"
#include "sql/cell.h"

// Starts zeroed.
typedef struct {
  bool saw_number, saw_date;
  unsigned char marks;
  sqlite3_stmt *to_seconds;
  struct KnownDay *days; // a cache of its answers
} InstantReader;

// The number, or Unix time, with `low` holding what the double `high` had to leave out.
// `high` is NaN for a missing cell; for anything else the task fails, quoting `place`.
INTERNAL Wide read_instant(Task *task, InstantReader *reader, Cell cell, const char *place);
INTERNAL void instant_reader_end(InstantReader *reader);

#endif
