#include "repair/row_writes.h"

#include "dataset/column_lists.h"
#include "sql/statement.h"

#include <stdarg.h>

// SQLite gives a statement a journal if it might write several rows, and calls a function.
#define CALLS_A_FUNCTION "abs(1)"

void bind_address(Task *task, sqlite3_stmt *statement, Source *table, const Cell *address) {
  int width = source_address(table).count;
  for (int i = 0; i < width; i++) statement_bind(task, statement, i + 1, address[i]);
}

void append_address_filter(sqlite3_str *sql, Source *table, const Transaction *transaction) {
  ColumnList address = source_address(table);
  sqlite3_str_appendall(sql, " WHERE ");
  if (!transaction->wants_journals) {
    append_key_match(sql, table, address);
    return;
  }
  for (int i = 0; i < address.count; i++) {
    append_key_term(sql, table, address, i, i < address.count - 1 ? "=" : ">=");
    sqlite3_str_appendall(sql, " AND ");
  }
  append_key_term(sql, table, address, address.count - 1, "<=");
  sqlite3_str_appendall(sql, " AND " CALLS_A_FUNCTION);
}

void append_insert_into(sqlite3_str *sql, const Source *table, ColumnList columns) {
  sqlite3_str_appendf(sql, "INSERT %s INTO %s(", conflict_override(table), table->sql);
  for (int i = 0; i < columns.count; i++) {
    sqlite3_str_appendf(sql, "%s\"%w\"", i ? ", " : "", table->columns[columns.columns[i]].name);
  }
  sqlite3_str_appendall(sql, ")");
}

sqlite3_stmt *prepare_insert(Task *task, const Source *table, ColumnList columns,
                             const Transaction *transaction) {
  // Only VALUES has room for the rowid beside the greatest number of columns.
  bool as_select = transaction->wants_journals &&
                   columns.count <= sqlite3_limit(task_db(task), SQLITE_LIMIT_COLUMN, -1);
  sqlite3_str *sql = sqlite3_str_new(NULL);
  append_insert_into(sql, table, columns);
  sqlite3_str_appendall(sql, as_select ? " SELECT ?" : " VALUES (?");
  for (int i = 1; i < columns.count; i++) sqlite3_str_appendall(sql, ", ?");
  sqlite3_str_appendall(sql, as_select ? " WHERE " CALLS_A_FUNCTION : ")");
  return statement_from_string(task, sql);
}

sqlite3_stmt *prepare_delete(Task *task, Source *table, const Transaction *transaction) {
  sqlite3_str *sql = sqlite3_str_new(NULL);
  sqlite3_str_appendf(sql, "DELETE FROM %s AS s", table->sql);
  append_address_filter(sql, table, transaction);
  return statement_from_string(task, sql);
}

void fail_at_row(Task *task, const Source *table, Cell row_id, const char *format, ...) {
  if (!task_ok(task)) return;
  va_list arguments;
  va_start(arguments, format);
  char *problem = task_require(task, sqlite3_vmprintf(format, arguments));
  va_end(arguments);
  task_fail(task, "row %s of %s %s", cell_text(row_id).text, table->name, problem);
  sqlite3_free(problem);
}

bool step_for_row(Task *task, sqlite3_stmt *statement, const Source *table, Cell row_id) {
  if (!task_ok(task)) return false;
  int rc = sqlite3_step(statement);
  if (rc == SQLITE_ROW || rc == SQLITE_DONE) return rc == SQLITE_ROW;
  if (rc != SQLITE_NOMEM && rc != SQLITE_INTERRUPT) {
    fail_at_row(task, table, row_id, "was refused: %s", sqlite3_errmsg(task_db(task)));
  }
  if (task->rc != SQLITE_NOMEM) task->rc = rc;
  return false;
}

// A statement that an authorizer made into nothing leaves sqlite3_changes() as it was.
void write_row(Task *task, sqlite3_stmt *statement, const Source *table, Cell row_id) {
  sqlite3 *db = task_db(task);
  int total_before = sqlite3_total_changes(db);
  step_for_row(task, statement, table, row_id);
  sqlite3_reset(statement);
  if (sqlite3_changes(db) != 1 || sqlite3_total_changes(db) == total_before) {
    fail_at_row(task, table, row_id, "was skipped by a trigger or an authorizer");
  }
}

ColumnList visible_columns(Task *task, const Source *table) {
  ColumnList list = {0};
  for (int i = 0; i < table->count; i++) {
    bool is_hidden = table->columns[i].is_generated && !table->is_stored;
    if (!is_hidden) column_list_add(task, &list, i);
  }
  return list;
}

// An aggregate of an outer query's column belongs to that query, which then gives a row even for an
// empty table. An aggregate of NULL does not.
void check_columns_are_readable(Task *task, const Source *table) {
  for (int i = 0; i < table->count && task_ok(task); i++) {
    const char *name = table->columns[i].name;
    sqlite3_stmt *probe = statement_prepare(
        task, "SELECT (SELECT count(s.\"%w\")) FROM %s AS s WHERE 0", name, table->sql);
    if (!statement_step(task, probe)) {
      task_fail(task, "the connection's authorizer hides column %s of %s, which would be lost",
                name, table->name);
    }
    sqlite3_finalize(probe);
  }
}
