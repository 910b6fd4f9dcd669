#include "repair/transaction.h"

#include "sql/statement.h"

#define SAVEPOINT_NAME "outlier_plan"

static bool connection_is_writing(sqlite3 *db) {
  for (sqlite3_stmt *other = NULL; (other = sqlite3_next_stmt(db, other));) {
    if (sqlite3_stmt_busy(other) && !sqlite3_stmt_readonly(other)) return true;
  }
  return false;
}

void transaction_begin(Task *task, Transaction *transaction, const Source *table) {
  if (connection_is_writing(task_db(task))) {
    task_fail(task, "another statement is writing; call this from a plain SELECT of its own");
  }
  transaction->is_nested = !sqlite3_get_autocommit(task_db(task));
  const SourceColumn *column = table->columns;
  while (column->is_generated && column + 1 < table->columns + table->count) column++;
  transaction->undo =
      statement_prepare(task, transaction->is_nested ? "ROLLBACK TO " SAVEPOINT_NAME : "ROLLBACK");
  transaction->empty_write =
      statement_prepare(task, "UPDATE %s SET \"%w\" = NULL WHERE 0", table->sql, column->name);
  // Of temp, since SQLite does not wait for a write lock on a database that is being read.
  transaction->open_read = statement_prepare(task, "SELECT count(*) FROM temp.sqlite_master");
  statement_step(task, transaction->open_read);
  statement_run(task, statement_prepare(task, "SAVEPOINT " SAVEPOINT_NAME));
  transaction->is_open =
      task_ok(task) || (!transaction->is_nested && !sqlite3_get_autocommit(task_db(task)));
  statement_step(task, transaction->empty_write);
  sqlite3_reset(transaction->empty_write);
}

// Once a connection is interrupted or out of memory, no ROLLBACK runs until the outer SELECT ends.
// But SQLite itself rolls back when a write is interrupted, and when a read ends out of memory:
// hence the empty write, and the read that is held open.
static void take_back_writes(sqlite3 *db, Transaction *transaction) {
  if (sqlite3_step(transaction->undo) != SQLITE_DONE) {
    sqlite3_step(transaction->empty_write);
  } else if (transaction->is_nested) {
    sqlite3_exec(db, "RELEASE " SAVEPOINT_NAME, NULL, NULL, NULL);
  }
}

void transaction_end(Task *task, Transaction *transaction) {
  if (transaction->is_open) {
    statement_run(task, statement_prepare(task, "RELEASE " SAVEPOINT_NAME));
    if (!task_ok(task) && !sqlite3_get_autocommit(task_db(task))) {
      take_back_writes(task_db(task), transaction);
    }
  }
  sqlite3_finalize(transaction->undo);
  sqlite3_finalize(transaction->empty_write);
  sqlite3_finalize(transaction->open_read);
}
