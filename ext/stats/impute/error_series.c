// The errors of a model in rows that are in order of time are taken to have the correlation r^t
// at a distance of t usual steps. Given the nearest known ones, a steps before and b after, the
// error of a row is then expected to be
//   (r^a (1 - r^2b) e_before + r^b (1 - r^2a) e_after) / (1 - r^(2a + 2b))
// That is the straight line between them as r nears 1, and 0 as it nears 0.
#include "stats/impute/column_model.h"

enum { CORRELATION_PAIRS = 1024 };
#define GREATEST_CORRELATION (1 - 1e-6)

// The position of the nearest other known cell in a direction of 1 or -1; or -1.
static int32_t next_known(const ErrorSeries *series, int32_t position, int direction) {
  for (position += direction; position >= 0 && position < series->table->rows.count;
       position += direction) {
    if (coded_has(&series->table->coded, series->column, position)) return position;
  }
  return -1;
}

static double error_in_row(Task *task, const ErrorSeries *series, int32_t position) {
  Prediction prediction;
  if (position < 0 ||
      !column_model_predict(series->model, task, &series->table->coded, &position, 1, &prediction))
    return 0;
  return variable_value(series->table, series->column, position) -
         predicted_value(series->model, &prediction);
}

static double time_between(const ErrorSeries *series, int32_t earlier, int32_t later) {
  GroupRows rows = series->table->rows;
  return series->times[group_row(rows, later)] - series->times[group_row(rows, earlier)];
}

typedef struct {
  double correlation, step;
} Persistence;

// For normal errors e, the mean of |e - e'| over that of |e| is the root of 2 (1 - r).
static Persistence measure_persistence(Task *task, const ErrorSeries *series) {
  double steps[CORRELATION_PAIRS], changes = 0, sizes = 0;
  int count = 0;
  const Variables *table = series->table;
  for (int32_t i = 0; i < table->rows.count && count < CORRELATION_PAIRS && task_tick(task, 4);
       i++) {
    int32_t first = table->shuffled[i];
    int32_t second =
        coded_has(&table->coded, series->column, first) ? next_known(series, first, 1) : -1;
    if (second < 0) continue;
    double error = error_in_row(task, series, first),
           next_error = error_in_row(task, series, second);
    changes += fabs(next_error - error);
    sizes += (fabs(error) + fabs(next_error)) / 2;
    steps[count] = time_between(series, first, second);
    count += isfinite(steps[count]);
  }
  double correlation = 1 - pow(changes / sizes, 2) / 2;
  return (Persistence){correlation > 0 ? min_real(correlation, GREATEST_CORRELATION) : 0,
                       array_median(task, steps, count)};
}

// Rows that share a time are a step apart.
static double correlation_between(const ErrorSeries *series, Persistence persistence,
                                  int32_t earlier, int32_t later) {
  if (earlier < 0 || later < 0) return 0;
  double steps = time_between(series, earlier, later) / persistence.step;
  return pow(persistence.correlation, steps > 0 && isfinite(steps) ? steps : 1);
}

void expect_errors_in_time(Task *task, const ErrorSeries *series, const int32_t *positions,
                           int32_t count, double *errors) {
  Persistence persistence = measure_persistence(task, series);
  int32_t before = -1, after = 0;
  double error_before = 0, error_after = 0;
  for (int32_t i = 0; i < count && persistence.correlation > 0 && task_tick(task, 32); i++) {
    if (after >= 0 && after <= positions[i]) {
      before = next_known(series, positions[i], -1);
      after = next_known(series, positions[i], 1);
      error_before = error_in_row(task, series, before);
      error_after = error_in_row(task, series, after);
    }
    double a = correlation_between(series, persistence, before, positions[i]);
    double b = correlation_between(series, persistence, positions[i], after);
    double weighted = a * (1 - b * b) * error_before + b * (1 - a * a) * error_after;
    errors[i] = a * b < 1 ? weighted / (1 - a * a * b * b) : error_before;
    if (!isfinite(errors[i])) errors[i] = 0;
  }
}
