// The scalars that measure one row against a stored model.
#include "functions/functions.h"
#include "sql/result.h"
#include "store/fit_bytes.h"

static double measure_arguments(Task *task, Measure measure, int count, sqlite3_value **arguments) {
  FitBytes bytes = read_fit_bytes(task, arguments[0], FIT_OF_MODEL);
  if (!bytes.kind) return NAN;
  int width = bytes.detail, first = !measure_needs_y(measure);
  if (count - 1 != width - first) {
    task_fail(task, "the fit has %d predictor(s), so it must be followed by %d value(s)%s, not %d",
              width - 1, width - first, first ? "" : " (y, then the predictors)", count - 1);
    return NAN;
  }
  double row[MAX_MODEL_COLUMNS + 1], result = NAN;
  row[0] = 0;
  for (int i = first; i < width; i++) row[i] = read_number(task, arguments[1 + i - first]);
  DecodedModel decoded;
  if (mark_if_incomplete(row, width) && decode_model(task, bytes, &decoded)) {
    result = ols_measure(&decoded.model, row, measure);
    sqlite3_free(decoded.large);
  }
  return result;
}

static void measure_row(sqlite3_context *context, int count, sqlite3_value **arguments) {
  const Function *function = function_of(context);
  Task task = function_task(function);
  if (count > 0) {
    result_real(context, measure_arguments(&task, function->variant, count, arguments));
  } else {
    task_fail(&task, "no arguments; give a fit from ols_fit(), then the row's values");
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
