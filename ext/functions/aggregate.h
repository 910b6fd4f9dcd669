// What every aggregate and window function keeps and checks.
#ifndef OUTLIER_FUNCTIONS_AGGREGATE_H
#define OUTLIER_FUNCTIONS_AGGREGATE_H

#include "sql/registry.h"
#include "sql/result.h"

// The first member of a function's state, which SQLite zeroes and never moves.
typedef struct {
  const Function *function; // NULL until the first row
  Task task;
  bool is_window;      // xValue was called, so xFinal is only the clean-up
  int64_t rows_valued; // rows stepped by the last xValue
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

static inline void aggregate_report(sqlite3_context *context, const Aggregate *state) {
  if (!task_ok(&state->task)) result_failure(context, &state->task);
}

// For xValue. SQLite never says which row is current, but it is the newest exactly when one step
// precedes each value. `state` may be NULL.
static inline bool newest_row_is_current(Aggregate *state, int64_t rows_stepped) {
  if (!state) return false;
  bool one_step = rows_stepped == state->rows_valued + 1;
  state->rows_valued = rows_stepped;
  return one_step;
}

// `form` is a format for the call that works under any frame, with one %s for `name`.
INTERNAL void result_hidden_row(sqlite3_context *context, const char *form, const char *name);

#endif
