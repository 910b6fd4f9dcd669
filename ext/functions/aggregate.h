// What every aggregate and window function keeps, and how it gets at it.
#ifndef OUTLIER_FUNCTIONS_AGGREGATE_H
#define OUTLIER_FUNCTIONS_AGGREGATE_H

#include "sql/registry.h"
#include "sql/result.h"

// The first member of a function's state, which SQLite zeroes and never moves.
typedef struct {
  const Function *function; // NULL until the first row
  Task task;
  bool is_window;      // xValue was called, so xFinal is only the clean-up
  int64_t rows_valued; // how many rows had been stepped at the last xValue
} Aggregate;

// The state for xStep; NULL when out of memory. *is_new is set on the first row.
static inline void *aggregate_state(sqlite3_context *context, size_t size, bool *is_new) {
  Aggregate *state = sqlite3_aggregate_context(context, (int)size);
  *is_new = state && !state->function;
  if (!state) sqlite3_result_error_nomem(context);
  if (*is_new) {
    state->function = function_of(context);
    state->task = function_task(state->function);
  }
  return state;
}

// The state for the other callbacks; NULL if no row came.
static inline void *aggregate_state_if_any(sqlite3_context *context) {
  return sqlite3_aggregate_context(context, 0);
}

// If the task has failed, makes that the result.
static inline void aggregate_report(sqlite3_context *context, const Aggregate *state) {
  if (!task_ok(&state->task)) result_failure(context, &state->task);
}

#endif
