// ols_fit(), and the short forms that fit and judge in one call.
#include "functions/functions.h"
#include "functions/short_form.h"
#include "sql/parameters.h"
#include "stats/regression/ols_frame.h"
#include "store/fit_bytes.h"

// The variant of ols_fit(). That of a short form is its Measure.
enum { WHOLE_MODEL = -1 };

typedef struct {
  Aggregate base;
  OlsFrame frame;  // each row is y, then the predictors
  int first_given; // where a row's arguments start: 1 for leverage(), whose y is taken as 0
  SeenNotation notation[MAX_MODEL_COLUMNS + 1];
} RegressionState;

static LongForm long_form_of_measure(const Function *function) {
  LongForm form = {.fit = "ols_fit(y, x)"};
  sqlite3_snprintf(sizeof form.judge, form.judge, "ols_%s", function->name);
  form.row = function->variant == MEASURE_LEVERAGE ? "x" : "y, x";
  return form;
}

static void regression_begin(sqlite3_context *context, RegressionState *state, int count) {
  Task *task = &state->base.task;
  int variant = state->base.function->variant;
  if (count == 0) task_fail(task, "no arguments; give the columns of the model");
  if (variant != WHOLE_MODEL) check_short_form_sql(context, &state->base, long_form_of_measure);
  state->first_given = variant == MEASURE_LEVERAGE ? 1 : 0;
  int width = state->first_given + count;
  check_model_columns(task, width - 1);
  ols_frame_begin(&state->frame, task, task_ok(task) ? width : 1);
}

static void regression_step(sqlite3_context *context, int count, sqlite3_value **arguments) {
  bool is_new;
  RegressionState *state = aggregate_state(context, sizeof *state, &is_new);
  if (!state) return;
  if (is_new) regression_begin(context, state, count);
  Task *task = &state->base.task;
  double *row = task_ok(task) ? queue_push(&state->frame.queue, task) : NULL;
  if (row) {
    row[0] = 0;
    double *given = row + state->first_given;
    for (int i = 0; i < count; i++) given[i] = read_cell(task, arguments[i], &state->notation[i]);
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
    if (isnan(row[0])) continue; // the frame marks an incomplete row so
    double value = ols_measure(model, row, state->base.function->variant);
    if (isnan(largest) || fabs(value) > fabs(largest)) largest = value;
  }
  return largest;
}

// Gives the model, or the largest measure of the rows from `first` on.
static void result_of_regression(sqlite3_context *context, RegressionState *state, int64_t first) {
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
  bool is_short_form = function_of(context)->variant != WHOLE_MODEL;
  if (!state) {
    if (is_short_form) result_current_row_unknown(context, long_form_of_measure);
    return;
  }
  state->base.is_window = true;
  int64_t rows_stepped = state->frame.queue.end;
  if (is_short_form && !short_form_sees_current_row(&state->base, rows_stepped)) {
    result_current_row_unknown(context, long_form_of_measure);
    return;
  }
  result_of_regression(context, state, rows_stepped - 1);
}

static void regression_final(sqlite3_context *context) {
  RegressionState *state = aggregate_state_if_any(context);
  if (!state) return;
  if (!state->base.is_window && task_ok(&state->base.task)) result_of_regression(context, state, 0);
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
