// The scalars that measure one row against a stored model.
#include "functions/functions.h"
#include "sql/result.h"
#include "store/fit_bytes.h"

// `values` are the row's predictors, after its y if the measure needs that.
static double measure_values(Task *task, const OlsModel *model, Measure measure, int count,
                             sqlite3_value **values) {
  bool has_y = measure_needs_y(measure);
  int width = model->width;
  int predictors = width - 1;
  int expected = has_y ? predictors + 1 : predictors;
  if (count != expected) {
    task_fail(task, "the fit has %d predictor(s), so it must be followed by %d value(s)%s, not %d",
              predictors, expected, has_y ? " (y, then the predictors)" : "", count);
    return NAN;
  }
  double row[MAX_MODEL_COLUMNS + 1];
  row[0] = 0;
  int first = has_y ? 0 : 1;
  for (int i = first; i < width; i++) row[i] = read_number(task, values[i - first]);
  return mark_if_incomplete(row, width) ? ols_measure(model, row, measure) : NAN;
}

static void measure_row(sqlite3_context *context, int count, sqlite3_value **arguments) {
  const Function *function = function_of(context);
  Task task = function_task(function);
  DecodedOls decoded;
  if (count == 0) {
    task_fail(&task, "no arguments; give a fit from ols_fit(), then the row's values");
  } else if (read_ols_fit(&task, arguments[0], &decoded)) {
    Measure measure = function->variant;
    result_real(context, measure_values(&task, &decoded.model, measure, count - 1, arguments + 1));
  }
  result_end_task(context, &task);
}

void define_regression_scalars(Registry *registry) {
  static const char *const names[] = {
      [MEASURE_FITTED] = "ols_predict",    [MEASURE_LEVERAGE] = "ols_leverage",
      [MEASURE_RESIDUAL] = "ols_residual", [MEASURE_RSTANDARD] = "ols_rstandard",
      [MEASURE_RSTUDENT] = "ols_rstudent", [MEASURE_COOKS_D] = "ols_cooks_d",
      [MEASURE_DFFITS] = "ols_dffits"};
  for (int measure = 0; measure < COUNT_OF(names); measure++) {
    define_function(registry, (Definition){names[measure],
                                           ANY_ARGUMENTS,
                                           ANY_ARGUMENTS,
                                           {.scalar = measure_row},
                                           .variant = measure});
  }
}
