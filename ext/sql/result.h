// Setting the result of an SQL function or of a column.
#ifndef OUTLIER_SQL_RESULT_H
#define OUTLIER_SQL_RESULT_H

#include "sql/cell.h"

// If the task failed, makes that the result. Returns whether it did.
INTERNAL bool result_failure(sqlite3_context *context, const Task *task);

// The last step of a scalar function: reports any failure and ends the task.
static inline void result_end_task(sqlite3_context *context, Task *task) {
  if (task_ok(task) && !task->arena) return;
  result_failure(context, task);
  task_end(task);
}

// A result is NULL unless set, which is what this leaves for NaN.
static inline void result_real(sqlite3_context *context, double x) {
  if (!isnan(x)) sqlite3_result_double(context, x);
}

INTERNAL void result_cell(sqlite3_context *context, Cell cell);
INTERNAL void result_parsed_number(sqlite3_context *context, ParsedNumber parsed);

// Ends the string. On failure the task has the error.
INTERNAL void result_string(sqlite3_context *context, Task *task, sqlite3_str *text);

// Text that json_object() and its kin nest, instead of quoting. A function that gives it sets
// `gives_json` in its callbacks. result_json() ends the string.
INTERNAL void result_json_text(sqlite3_context *context, const char *json);
INTERNAL void result_json(sqlite3_context *context, Task *task, sqlite3_str *json);

#endif
