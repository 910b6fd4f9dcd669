// ols_fit(), and the short forms that fit and judge in one call.
#include "functions/aggregate.h"
#include "functions/functions.h"
#include "sql/parameters.h"
#include "stats/regression/ols_frame.h"
#include "store/fit_bytes.h"

// The variant is a Measure, or this.
enum { WHOLE_MODEL = -1 };

typedef struct {
  Aggregate base;
  int unused_places; // 1 where the call has no y, which is then taken as 0
  OlsFrame frame;
  unsigned char marks[MAX_MODEL_COLUMNS + 1];
} RegressionState;

static void begin_regression(RegressionState *state, int count) {
  Task *task = &state->base.task;
  state->unused_places = state->base.function->variant == MEASURE_LEVERAGE;
  if (count == 0) task_fail(task, "no arguments; give the columns of the model");
  int width = count + state->unused_places;
  check_model_columns(task, width - 1);
  ols_frame_begin(&state->frame, task, task_ok(task) ? width : 1);
}

static void regression_step(sqlite3_context *context, int count, sqlite3_value **arguments) {
  bool is_new;
  RegressionState *state = aggregate_state(context, sizeof *state, &is_new);
  if (!state) return;
  if (is_new) begin_regression(state, count);
  Task *task = &state->base.task;
  double *row = task_ok(task) ? queue_push(&state->frame.queue, task) : NULL;
  if (row) {
    row[0] = 0;
    double *values = row + state->unused_places;
    for (int i = 0; i < count; i++) values[i] = read_cell(task, arguments[i], &state->marks[i]);
    ols_frame_admit(&state->frame, row);
  }
  aggregate_report(context, &state->base);
}

static void regression_inverse(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count, (void)arguments;
  RegressionState *state = aggregate_state_if_any(context);
  if (state) ols_frame_pop(&state->frame);
}

// Of the rows from `first` on, the measure that is largest in size.
static double largest_measure(RegressionState *state, const OlsModel *model, int64_t first) {
  const Queue *queue = &state->frame.queue;
  double largest = NAN;
  for (int64_t i = first; i < queue->end; i++) {
    const double *row = queue_row(queue, i);
    if (!task_tick(&state->base.task, (int64_t)queue->width * queue->width)) break;
    if (isnan(row[0])) continue;
    double value = ols_measure(model, row, state->base.function->variant);
    if (isnan(largest) || fabs(value) > fabs(largest)) largest = value;
  }
  return largest;
}

static void answer_regression(sqlite3_context *context, RegressionState *state, int64_t first) {
  const OlsModel *model = ols_frame_fit(&state->frame);
  if (model && state->base.function->variant == WHOLE_MODEL) {
    result_model(context, &state->base.task, model);
  } else if (model) {
    result_real(context, largest_measure(state, model, first));
  }
  aggregate_report(context, &state->base);
}

static void regression_value(sqlite3_context *context) {
  RegressionState *state = aggregate_state_if_any(context);
  const Function *function = state ? state->base.function : function_of(context);
  int64_t rows = state ? state->frame.queue.end : 0;
  if (state) state->base.is_window = true;
  if (function->variant != WHOLE_MODEL && !newest_row_is_current((Aggregate *)state, rows)) {
    result_hidden_row(context,
                      function->variant == MEASURE_LEVERAGE
                          ? "ols_%s(ols_fit(y, x) OVER (...), x)"
                          : "ols_%s(ols_fit(y, x) OVER (...), y, x)",
                      function->name);
  } else if (state) {
    answer_regression(context, state, rows - 1);
  }
}

static void regression_final(sqlite3_context *context) {
  RegressionState *state = aggregate_state_if_any(context);
  if (!state) return;
  if (!state->base.is_window && task_ok(&state->base.task)) answer_regression(context, state, 0);
  ols_frame_end(&state->frame);
  task_end(&state->base.task);
}

void define_regression_aggregates(Registry *registry) {
  const Callbacks window = {.step = regression_step,
                            .final = regression_final,
                            .value = regression_value,
                            .inverse = regression_inverse};
  const Definition definitions[] = {
      {"ols_fit", ANY_ARGUMENTS, ANY_ARGUMENTS, window, .variant = WHOLE_MODEL},
      {"leverage", ANY_ARGUMENTS, ANY_ARGUMENTS, window, .variant = MEASURE_LEVERAGE},
      {"cooks_d", ANY_ARGUMENTS, ANY_ARGUMENTS, window, .variant = MEASURE_COOKS_D},
      {"dffits", ANY_ARGUMENTS, ANY_ARGUMENTS, window, .variant = MEASURE_DFFITS},
  };
  define_functions(registry, definitions, COUNT_OF(definitions));
}
