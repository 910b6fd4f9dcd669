// Statements that write one row of a table, and making sure that each did what it was meant to.
// A row is reached by its address, which is bound from ?1 on; see source_address().
#ifndef OUTLIER_REPAIR_ROW_WRITES_H
#define OUTLIER_REPAIR_ROW_WRITES_H

#include "repair/transaction.h"

INTERNAL void bind_address(Task *task, sqlite3_stmt *statement, Source *table, const Cell *address);

// Appends " WHERE ..." for a write to the table under the alias s.
INTERNAL void append_address_filter(sqlite3_str *sql, Source *table,
                                    const Transaction *transaction);

// "OR ABORT" overrides the table's conflict clauses, one of which could delete another row. It also
// overrides those in its triggers, which may rely on theirs; so it is used only where it is needed.
static inline const char *conflict_override(const Source *table) {
  return table->has_conflict_clause ? "OR ABORT" : "";
}

// Appends "INSERT INTO table(columns)".
INTERNAL void append_insert_into(sqlite3_str *sql, const Source *table, ColumnList columns);

// An INSERT of one row, with the columns' values bound from ?1 on.
INTERNAL sqlite3_stmt *prepare_insert(Task *task, const Source *table, ColumnList columns,
                                      const Transaction *transaction);
INTERNAL sqlite3_stmt *prepare_delete(Task *task, Source *table, const Transaction *transaction);

// Steps a statement for a row, and says whether it gave a result. An error names the row, and the
// caller resets the statement.
INTERNAL bool step_for_row(Task *task, sqlite3_stmt *statement, const Source *table, Cell row_id);

// Runs a write, and fails unless it changed exactly that row.
INTERNAL void write_row(Task *task, sqlite3_stmt *statement, const Source *table, Cell row_id);

// Fails with a problem that follows the row's name: "is gone".
INTERNAL void fail_at_row(Task *task, const Source *table, Cell row_id, const char *format, ...);

// The columns that SELECT * gives.
INTERNAL ColumnList visible_columns(Task *task, const Source *table);

// Fails if an authorizer has SQLite read one of the table's columns as NULL, so that a copy of its
// rows would lose that.
INTERNAL void check_columns_are_readable(Task *task, const Source *table);

#endif
