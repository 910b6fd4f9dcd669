#include "sql/result.h"

bool result_failure(sqlite3_context *context, const Task *task) {
  if (task->rc == SQLITE_NOMEM) {
    sqlite3_result_error_nomem(context);
  } else if (!task_ok(task)) {
    sqlite3_result_error(context, task->message ? task->message : sqlite3_errstr(task->rc), -1);
    sqlite3_result_error_code(context, task->rc);
  }
  return !task_ok(task);
}

void result_cell(sqlite3_context *context, Cell cell) {
  if (cell.type == SQLITE_INTEGER) sqlite3_result_int64(context, cell.integer);
  if (cell.type == SQLITE_FLOAT) sqlite3_result_double(context, cell.real);
  if (cell.type == SQLITE_TEXT) {
    sqlite3_result_text(context, cell.bytes, cell.length, SQLITE_TRANSIENT);
  }
  if (cell.type == SQLITE_BLOB) {
    sqlite3_result_blob(context, cell.bytes, cell.length, SQLITE_TRANSIENT);
  }
}

void result_parsed_number(sqlite3_context *context, ParsedNumber parsed) {
  if (parsed.is_integer) {
    sqlite3_result_int64(context, parsed.integer);
  } else {
    result_real(context, parsed.number);
  }
}

void result_string(sqlite3_context *context, Task *task, sqlite3_str *text) {
  char *finished = task_finish_text(task, text);
  if (finished) sqlite3_result_text(context, finished, -1, sqlite3_free);
}

void result_json_text(sqlite3_context *context, const char *json) {
  enum { JSON_SUBTYPE = 'J' }; // what SQLite's own JSON functions set, and look for
  sqlite3_result_text(context, json, -1, SQLITE_TRANSIENT);
  sqlite3_result_subtype(context, JSON_SUBTYPE);
}

void result_json(sqlite3_context *context, Task *task, sqlite3_str *json) {
  char *finished = task_finish_text(task, json);
  if (finished) result_json_text(context, finished);
  sqlite3_free(finished);
}
