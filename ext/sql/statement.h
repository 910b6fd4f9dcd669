// Running SQL of our own. After a task's first error these do nothing.
#ifndef OUTLIER_SQL_STATEMENT_H
#define OUTLIER_SQL_STATEMENT_H

#include "sql/cell.h"

// The format is that of sqlite3_mprintf(). NULL on failure.
INTERNAL sqlite3_stmt *statement_prepare(Task *task, const char *format, ...);

// The same for SQL built up in a string, which this ends.
INTERNAL sqlite3_stmt *statement_from_string(Task *task, sqlite3_str *sql);

// Whether there is another row.
static inline bool statement_step(Task *task, sqlite3_stmt *statement) {
  if (!task_ok(task)) return false;
  int rc = sqlite3_step(statement);
  return task_check(task, rc) && rc == SQLITE_ROW;
}

// Steps a statement that gives no rows, and finalizes it.
INTERNAL void statement_run(Task *task, sqlite3_stmt *statement);

// The cell's bytes must last until the statement is done with them.
INTERNAL void statement_bind(Task *task, sqlite3_stmt *statement, int index, Cell cell);

// Valid until the next step. We run inside a call from SQLite, which holds the connection's mutex,
// so the column's value is as good as a protected one.
static inline Cell statement_cell(Task *task, sqlite3_stmt *statement, int column) {
  return cell_of(task, sqlite3_column_value(statement, column));
}

// A column as text, "" for NULL, likewise valid until the next step.
INTERNAL const char *statement_text(Task *task, sqlite3_stmt *statement, int column);

#endif
