// knn_fit() and its kin: an aggregate for each method whose model can be stored.
#include "functions/functions.h"

#include "base/queue.h"
#include "functions/aggregate.h"
#include "sql/parameters.h"
#include "stats/linear/factor.h"
#include "store/model_fit.h"

typedef struct {
  Aggregate base;
  Queue rows; // an incomplete one starts with NaN
  SeenNotation notation[MAX_MODEL_COLUMNS];
} ModelState;

static void begin_model_state(ModelState *state, int count) {
  Task *task = &state->base.task;
  if (count == 0) task_fail(task, "no arguments; give the columns of the model");
  check_model_columns(task, count);
  queue_begin(&state->rows, task_ok(task) ? count : 1);
}

static void model_step(sqlite3_context *context, int count, sqlite3_value **arguments) {
  bool is_new;
  ModelState *state = aggregate_state(context, sizeof *state, &is_new);
  if (!state) return;
  if (is_new) begin_model_state(state, count);
  Task *task = &state->base.task;
  double *row = task_ok(task) ? queue_push(&state->rows, task) : NULL;
  if (row) {
    for (int i = 0; i < count; i++) row[i] = read_cell(task, arguments[i], &state->notation[i]);
    mark_if_incomplete(row, count);
  }
  aggregate_report(context, &state->base);
}

static void model_inverse(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count, (void)arguments;
  ModelState *state = aggregate_state_if_any(context);
  if (state && state->rows.begin < state->rows.end) state->rows.begin++;
}

// Copies the complete rows to `values`, column after column, with room in each for all the rows.
// Returns how many they are.
static int32_t transpose_complete_rows(Task *task, const Queue *rows, double *values) {
  int64_t stride = rows->end - rows->begin;
  int32_t count = 0;
  for (int64_t i = rows->begin; i < rows->end && task_tick(task, rows->width); i++) {
    const double *row = queue_row(rows, i);
    if (isnan(row[0])) continue;
    for (int column = 0; column < rows->width; column++)
      values[column * stride + count] = row[column];
    count++;
  }
  return count;
}

// `data` is the rows from 0 on, as `scores` is. If none is within the cutoff, all count as inliers.
static bool summarize_fit(Task *task, ModelFit *fit, CompleteRows data, const double *scores) {
  int32_t *rows = arena_alloc(task, data.rows.count, sizeof(int32_t));
  if (!rows) return false;
  int32_t count = 0;
  for (int32_t row = 0; row < data.rows.count; row++) {
    if (scores[row] <= fit->model.cutoff) rows[count++] = row;
  }
  if (count > 0) data.rows = (GroupRows){.rows = rows, .count = count};
  summarize_inliers(task, &fit->inliers, &fit->model.scaler, data);
  return task_ok(task);
}

// The result stays NULL if the rows are too few for the method.
static void result_fitted_model(sqlite3_context *context, Task *task, const Method *method,
                                CompleteRows data, int64_t missing) {
  ModelFit fit = {.missing = missing};
  Scoring scoring = scoring_room(task, data.rows.count);
  if (model_fit(task, &fit.model, method, method_defaults(method), data, scoring) &&
      summarize_fit(task, &fit, data, scoring.scores)) {
    result_model_fit(context, task, &fit);
  }
  model_end(&fit.model);
}

static void answer_model(sqlite3_context *context, ModelState *state) {
  Task *task = &state->base.task;
  const Queue *rows = &state->rows;
  int64_t count = rows->end - rows->begin;
  ArenaMark mark = arena_mark(task);
  double *values = arena_alloc(task, count * rows->width, sizeof(double));
  if (values) {
    const double *columns[MAX_MODEL_COLUMNS];
    for (int column = 0; column < rows->width; column++) columns[column] = values + column * count;
    int32_t complete = transpose_complete_rows(task, rows, values);
    CompleteRows data = {columns, rows->width, {.count = complete}};
    result_fitted_model(context, task, state->base.function->data, data, count - complete);
  }
  arena_release(task, mark);
  aggregate_report(context, &state->base);
}

static void model_value(sqlite3_context *context) {
  ModelState *state = aggregate_state_if_any(context);
  if (!state) return;
  state->base.is_window = true;
  answer_model(context, state);
}

static void model_final(sqlite3_context *context) {
  ModelState *state = aggregate_state_if_any(context);
  if (!state) return;
  if (!state->base.is_window && task_ok(&state->base.task)) answer_model(context, state);
  queue_end(&state->rows);
  task_end(&state->base.task);
}

void define_model_aggregates(Registry *registry) {
  const Callbacks window = {
      .step = model_step, .final = model_final, .value = model_value, .inverse = model_inverse};
  for (int number = 0; method_by_number(number); number++) {
    const Method *method = method_by_number(number);
    if (!method_keeps_model(method)) continue;
    char name[32];
    sqlite3_snprintf(sizeof name, name, "%s_fit", method->name);
    define_function(registry,
                    (Definition){name, ANY_ARGUMENTS, ANY_ARGUMENTS, window, .data = method});
  }
}
