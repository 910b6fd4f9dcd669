#include "stats/series/predictors.h"

#include "stats/regression/ols.h"

// The fit is repeated on the rows within this many standard deviations of the last one.
#define AGREEING_DEVIATIONS 3
enum { TRIMMING_ROUNDS = 4, MOST_FITTED_ROWS = 8192, ROWS_PER_TERM = 5 };

// Differences are judged by their medians in about this many blocks, of so many rows.
enum { DRIFT_BLOCKS = 50, SHORTEST_DRIFT_BLOCK = 6, LONGEST_DRIFT_BLOCK = 288 };

// A drift passes this many standard deviations of those medians in two blocks running. It lasts for
// as long as they pass a third of that.
#define DRIFT_DEVIATIONS 4.5

typedef struct {
  SeriesRows rows;
  int width;   // the series, and the predictors that are used
  int *used;   // [width], from [1]: those that have a value in half of the rows
  double *row; // [width]
  Factor factor;
  OlsModel model;
  double *workspace;
} GuideFit;

static bool begin_guide_fit(Task *task, SeriesRows rows, GuideFit *fit) {
  int most = rows.predictor_count + 1;
  *fit = (GuideFit){rows, 1, .used = arena_alloc(task, most, sizeof(int))};
  for (int p = 0; p < rows.predictor_count && task_tick(task, rows.count); p++) {
    int64_t known = 0;
    for (int64_t i = 0; i < rows.count; i++) known += isfinite(rows.predictors[p * rows.count + i]);
    if (2 * known >= rows.count) fit->used[fit->width++] = p;
  }
  fit->row = arena_alloc(task, fit->width, sizeof(double));
  fit->workspace = arena_alloc(task, factor_workspace(fit->width), sizeof(double));
  double *factor = arena_alloc(task, factor_doubles(fit->width), sizeof(double));
  double *model = arena_alloc(task, ols_doubles(fit->width), sizeof(double));
  if (!task_ok(task)) return false;
  fit->factor = factor_view(factor, fit->width);
  fit->model = ols_view(model, fit->width);
  return fit->width > 1;
}

// Returns whether the row, with `value` for the series, is complete.
static bool load_guide_row(const GuideFit *fit, int64_t row, double value) {
  fit->row[0] = value;
  for (int j = 1; j < fit->width; j++) {
    fit->row[j] = fit->rows.predictors[fit->used[j] * fit->rows.count + row];
  }
  return mark_if_incomplete(fit->row, fit->width);
}

// Fits the rows whose error is within `limit`, and leaves the model as it was if they are too few.
static bool fit_agreeing_rows(Task *task, const GuideFit *fit, const double *errors, double limit) {
  int64_t count = fit->rows.count, stride = sampling_stride(count, MOST_FITTED_ROWS), taken = 0;
  for (int64_t begin = 0; begin < count; begin += stride) {
    int64_t i = sampled_row(begin, stride, count);
    if (!(fabs(errors[i]) <= limit) || !load_guide_row(fit, i, fit->rows.values[i])) continue;
    if (taken++ == 0) factor_begin(fit->factor, fit->row);
    factor_add_rows(task, fit->factor, fit->row, 1, fit->workspace);
  }
  if (taken < ROWS_PER_TERM * (int64_t)fit->width || !task_ok(task)) return false;
  ols_solve(&fit->model, fit->factor, taken, 0, fit->workspace);
  return true;
}

// A sensor is likeliest to be right when it is new, so the fit starts from the earlier half of the
// complete rows. A drift would bend a fit of them all.
bool follow_predictors(Task *task, SeriesRows rows, double *guide) {
  ArenaMark mark = arena_mark(task);
  double *errors = arena_alloc(task, rows.count, sizeof *errors);
  GuideFit fit;
  bool has_fit = begin_guide_fit(task, rows, &fit);
  int64_t complete = 0;
  for (int64_t i = 0; has_fit && i < rows.count; i++) {
    errors[i] = load_guide_row(&fit, i, rows.values[i]) ? (double)complete++ : NAN;
  }
  has_fit = has_fit && fit_agreeing_rows(task, &fit, errors, (double)complete / 2);
  for (int round = 0; has_fit; round++) {
    for (int64_t i = 0; i < rows.count && task_tick(task, fit.width); i++) {
      guide[i] =
          load_guide_row(&fit, i, 0) ? ols_measure(&fit.model, fit.row, MEASURE_FITTED) : NAN;
      errors[i] = rows.values[i] - guide[i];
    }
    double limit = AGREEING_DEVIATIONS * median_deviation(task, errors, rows.count);
    if (round == TRIMMING_ROUNDS || !fit_agreeing_rows(task, &fit, errors, limit)) break;
  }
  arena_release(task, mark);
  return has_fit && task_ok(task);
}

// The first block from `block` on, in one direction, whose median is not beyond `limit`.
static int64_t end_of_drift(const double *medians, int64_t count, int64_t block, int direction,
                            double limit) {
  while (block >= 0 && block < count && medians[block] / limit > 1) block += direction;
  return block;
}

void find_drifts(Task *task, const Readings *differences, EventList *events) {
  Series series = differences->series;
  int64_t length =
      min_int(max_int(series.count / DRIFT_BLOCKS, SHORTEST_DRIFT_BLOCK), LONGEST_DRIFT_BLOCK);
  int64_t count = series.count / length;
  ArenaMark mark = arena_mark(task);
  double *medians = arena_alloc(task, count, sizeof *medians);
  if (!medians) return;
  for (int64_t b = 0; b < count; b++) {
    medians[b] = sampled_quantile(task, series.values + b * length, length, 0.5);
  }
  double spread = median_deviation(task, medians, count);
  double noise = median_deviation(task, series.values, series.count);
  double limit = max_real(DRIFT_DEVIATIONS * spread, max_real(2 * noise, differences->resolution));
  for (int64_t b = 0; b + 1 < count && task_tick(task, 1); b++) {
    double far = copysign(limit, medians[b]);
    if (medians[b] / far <= 1 || medians[b + 1] / far <= 1) continue;
    int64_t first = end_of_drift(medians, count, b, -1, far / 3) + 1;
    int64_t end = end_of_drift(medians, count, b, 1, far / 3);
    for (; b < end; b++) far = fabs(medians[b]) > fabs(far) ? medians[b] : far;
    int64_t last_row = (end == count ? series.count : end * length) - 1;
    add_event(task, events, (Event){EVENT_DRIFT, first * length, last_row, .size = far});
    b = end - 1;
  }
  arena_release(task, mark);
}
