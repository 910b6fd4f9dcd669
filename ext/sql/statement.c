#include "sql/statement.h"

#include <stdarg.h>

sqlite3_stmt *statement_from_string(Task *task, sqlite3_str *sql) {
  char *text = task_finish_text(task, sql);
  sqlite3_stmt *statement = NULL;
  if (text) task_check(task, sqlite3_prepare_v2(task_db(task), text, -1, &statement, NULL));
  sqlite3_free(text);
  return statement;
}

sqlite3_stmt *statement_prepare(Task *task, const char *format, ...) {
  if (!task_ok(task)) return NULL;
  sqlite3_str *sql = sqlite3_str_new(NULL);
  va_list arguments;
  va_start(arguments, format);
  sqlite3_str_vappendf(sql, format, arguments);
  va_end(arguments);
  return statement_from_string(task, sql);
}

void statement_run(Task *task, sqlite3_stmt *statement) {
  statement_step(task, statement);
  sqlite3_finalize(statement);
}

static int bind_cell(sqlite3_stmt *statement, int index, Cell cell) {
  switch (cell.type) {
  case SQLITE_INTEGER:
    return sqlite3_bind_int64(statement, index, cell.integer);
  case SQLITE_FLOAT:
    return sqlite3_bind_double(statement, index, cell.real);
  case SQLITE_TEXT:
    return sqlite3_bind_text(statement, index, cell.bytes, cell.length, SQLITE_STATIC);
  case SQLITE_BLOB:
    return sqlite3_bind_blob(statement, index, cell.bytes, cell.length, SQLITE_STATIC);
  default:
    return sqlite3_bind_null(statement, index);
  }
}

void statement_bind(Task *task, sqlite3_stmt *statement, int index, Cell cell) {
  if (task_ok(task)) task_check(task, bind_cell(statement, index, cell));
}

const char *statement_text(Task *task, sqlite3_stmt *statement, int column) {
  const char *text = read_text(task, sqlite3_column_value(statement, column));
  return text ? text : "";
}
