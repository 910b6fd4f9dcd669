#include "repair/transaction.h"

#include "sql/result.h"
#include "sql/statement.h"

#define SAVEPOINT_NAME "outlier_plan"

static bool connection_is_writing(sqlite3 *db) {
  for (sqlite3_stmt *other = NULL; (other = sqlite3_next_stmt(db, other));) {
    if (sqlite3_stmt_busy(other) && !sqlite3_stmt_readonly(other)) return true;
  }
  return false;
}

static bool pragma_gives(Task *task, const char *schema, const char *pragma, const char *answer) {
  sqlite3_stmt *rows = statement_prepare(task, "PRAGMA \"%w\".%s", schema, pragma);
  bool gives = false;
  while (!gives && statement_step(task, rows))
    gives = strcmp(statement_text(task, rows, 0), answer) == 0;
  sqlite3_finalize(rows);
  return gives;
}

// dqlite replicates what a write statement commits, and does not expect a SELECT to commit
// anything. It is known by the VFS of the main database, which a call on an attached table may
// write to as well.
static bool is_replicated(sqlite3 *db) {
  sqlite3_vfs *vfs = NULL;
  sqlite3_file_control(db, "main", SQLITE_FCNTL_VFS_POINTER, &vfs);
  return vfs && sqlite3_strglob("dqlite*", vfs->zName) == 0;
}

// From 1.18.2 on, dqlite's leader aborts if a SELECT starts a write transaction. That version needs
// sqlite3_txn_state(), so on a host without it any transaction will do.
static bool is_in_write_transaction(sqlite3 *db) {
#if SQLITE_VERSION_NUMBER >= 3034000
  if (sqlite3_libversion_number() >= 3034000)
    return sqlite3_txn_state(db, NULL) == SQLITE_TXN_WRITE;
#endif
  return !sqlite3_get_autocommit(db);
}

void check_can_roll_back(Task *task, const char *schema) {
  if (pragma_gives(task, schema, "journal_mode", "off")) {
    task_fail(task,
              "under journal_mode = OFF, SQLite could not take back a call that fails half way; "
              "first run PRAGMA \"%w\".journal_mode = MEMORY, or another mode",
              schema);
  }
}

// On a full disk, SQLite gives up the user's whole transaction unless the failing statement has a
// journal of its own. But in memory, ending such a journal takes time in proportion to all that the
// transaction has written, for each row anew.
static bool statement_journals_are_cheap(Task *task, const char *schema) {
  if (pragma_gives(task, schema, "journal_mode", "memory")) return false;
  if (pragma_gives(task, schema, "temp_store", "2")) return false;
  return !pragma_gives(task, schema, "compile_options", "TEMP_STORE=2") &&
         !pragma_gives(task, schema, "compile_options", "TEMP_STORE=3");
}

void transaction_begin(Task *task, Transaction *transaction, const char *schema,
                       sqlite3_stmt *first_write) {
  sqlite3 *db = task_db(task);
  transaction->first_write = first_write;
  transaction->last_rowid = sqlite3_last_insert_rowid(db);
  transaction->is_nested = !sqlite3_get_autocommit(db);
  if (connection_is_writing(db)) {
    task_fail(task, "another statement is writing; call this from a plain SELECT of its own");
  }
  if (task_ok(task) && is_replicated(db) && !is_in_write_transaction(db)) {
    task_fail(task, "dqlite would not replicate what a SELECT writes on its own; call this between "
                    "BEGIN IMMEDIATE and COMMIT");
  }
  check_can_roll_back(task, schema);
  transaction->wants_journals =
      transaction->is_nested && statement_journals_are_cheap(task, schema);
  transaction->undo =
      statement_prepare(task, transaction->is_nested ? "ROLLBACK TO " SAVEPOINT_NAME : "ROLLBACK");
  // Of temp, since SQLite does not wait for a write lock on a database that is being read.
  transaction->open_read = statement_prepare(task, "SELECT count(*) FROM temp.sqlite_master");
  statement_step(task, transaction->open_read);
  statement_run(task, statement_prepare(task, "SAVEPOINT " SAVEPOINT_NAME));
  if (task_ok(task) && sqlite3_get_autocommit(db)) {
    task_fail(
        task,
        "the connection's authorizer ignores SAVEPOINT, without which nothing could be taken back");
  }
  transaction->is_open = task_ok(task) || (!transaction->is_nested && !sqlite3_get_autocommit(db));
  statement_step(task, first_write);
  sqlite3_reset(first_write);
}

bool open_table_to_repair(Task *task, Source *table, sqlite3_value *name) {
  if (!source_open(task, table, name, "source")) return false;
  if (table->is_view)
    task_fail(task, "%s is a view; give the table that holds its rows", table->name);
  if (source_address(table).count == 0)
    task_fail(task, "%s has no rowid or primary key to find its rows by; give it one", table->name);
  return task_ok(task);
}

void transaction_begin_on(Task *task, Transaction *transaction, Source *table,
                          sqlite3_value *name) {
  if (!open_table_to_repair(task, table, name)) return;
  const SourceColumn *column = table->columns;
  while (column->is_generated && column + 1 < table->columns + table->count) column++;
  sqlite3_stmt *empty_write =
      statement_prepare(task, "UPDATE %s SET \"%w\" = NULL WHERE 0", table->sql, column->name);
  transaction_begin(task, transaction, table->schema, empty_write);
}

// Once a connection is interrupted or out of memory, no ROLLBACK runs until the outer SELECT ends.
// But SQLite itself rolls back when a write is interrupted, and when a read ends out of memory:
// hence the second step of the first write, and the read that is held open.
static void take_back_writes(sqlite3 *db, Transaction *transaction) {
  if (sqlite3_step(transaction->undo) != SQLITE_DONE) {
    sqlite3_step(transaction->first_write);
  } else if (transaction->is_nested) {
    sqlite3_exec(db, "RELEASE " SAVEPOINT_NAME, NULL, NULL, NULL);
  }
}

static const char *outcome_of_failure(sqlite3 *db, const Transaction *transaction) {
  if (transaction->is_nested && sqlite3_get_autocommit(db)) {
    return "SQLite rolled back your whole transaction, with its earlier work";
  }
  if (!transaction->may_be_repeat) return "this call changed nothing";
  return "if this statement made the call twice, as SQLite does for each row and each mention of "
         "its result, the first call's writes stand";
}

void transaction_end(Task *task, Transaction *transaction, sqlite3_context *context,
                     int64_t count) {
  sqlite3 *db = task_db(task);
  if (transaction->is_open) {
    statement_run(task, statement_prepare(task, "RELEASE " SAVEPOINT_NAME));
    if (!task_ok(task) && !sqlite3_get_autocommit(db)) take_back_writes(db, transaction);
    sqlite3_set_last_insert_rowid(db, transaction->last_rowid);
    task_amend(task, "; ", outcome_of_failure(db, transaction));
  }
  sqlite3_finalize(transaction->undo);
  sqlite3_finalize(transaction->first_write);
  sqlite3_finalize(transaction->open_read);
  sqlite3_result_int64(context, count);
  result_end_task(context, task);
}

sqlite3_stmt *hold_snapshot(Task *task, const Source *table) {
  sqlite3_stmt *read =
      statement_prepare(task, "SELECT count(*) FROM \"%w\".sqlite_master", table->schema);
  statement_step(task, read);
  return read;
}
