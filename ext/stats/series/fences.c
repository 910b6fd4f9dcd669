// Each row is predicted from the good rows before and after it. The errors give the noise, the
// noise gives first fences, and those revise which rows are good before all is done once more.
#include "stats/series/fences.h"

#include "stats/series/noise.h"
#include "stats/series/phases.h"

// Forecasts from before and after that differ by this many standard deviations show a break.
#define BREAK_DEVIATIONS 3.5

// A row this many standard deviations from its prediction is left out of its neighbours'.
#define IGNORED_DEVIATIONS 3.5

// A forecast with this many times the variance of the prediction comes from across a long gap.
#define REMOTE_VARIANCE 50

// A row agrees with its neighbour if they differ by less than this share of the usual margin.
#define NEIGHBOR_MARGIN 0.75

// With fewer rows, one outlier would sway the upper quantiles of the errors.
enum { FEWEST_FOR_TAILS = 100 };

// The noise of n rows is uncertain, so fences widen by SMALL_SAMPLE_ROWS / n, as Student's t does.
#define SMALL_SAMPLE_ROWS 10

// A long tail widens the fences by at most this factor.
#define HEAVIEST_TAIL 2.0

#define NOISE_QUANTILE ((NoiseQuantile){0.9, 1.645})
#define BODY_QUANTILE ((NoiseQuantile){0.5, 0.674})
#define TAIL_QUANTILE ((NoiseQuantile){0.95, 1.960})

typedef struct {
  Decomposition *parts;
  SeriesFences fences;
  Forecast *before, *after;
  double *errors;     // of the expected values, each over its error_spread()
  double *deviations; // of those errors
  double one_sided;   // how much larger the errors of forecasts are than the model says; at least 1
} Predictions;

// The standard deviation of a forecast's error, in the model's units.
static double error_spread(const Predictions *predictions, Forecast forecast) {
  return sqrt(forecast.variance + predictions->parts->model.noise);
}

static double deviation_at(const Predictions *predictions, int64_t row) {
  return max_real(predictions->deviations[row], predictions->parts->rounding[row]);
}

static bool is_break(const Predictions *predictions, int64_t row) {
  Forecast before = predictions->before[row], after = predictions->after[row];
  double limit = BREAK_DEVIATIONS * deviation_at(predictions, row) * predictions->one_sided;
  double difference = before.level - after.level;
  return difference * difference > limit * limit * (before.variance + after.variance);
}

static Forecast nearer_forecast(Forecast before, Forecast after, double level) {
  return fabs(level - before.level) < fabs(level - after.level) ? before : after;
}

static void forecast_from_each_side(Task *task, const Predictions *predictions) {
  const Decomposition *parts = predictions->parts;
  Series adjusted = series_with_values(parts->series, parts->adjusted);
  forecast_levels(task, adjusted, parts->model, FROM_BEFORE, NULL, predictions->before);
  forecast_levels(task, adjusted, parts->model, FROM_AFTER, NULL, predictions->after);
}

// A row at a break belongs to the side that it is nearer to. Breaks show once the noise is known.
static void predict_rows(Task *task, Predictions *predictions, bool knows_noise) {
  const Decomposition *parts = predictions->parts;
  forecast_from_each_side(task, predictions);
  if (!task_tick(task, parts->series.count)) return;
  for (int64_t i = 0; i < parts->series.count; i++) {
    Forecast before = predictions->before[i], after = predictions->after[i];
    Forecast best = combine_forecasts(before, after);
    double level = parts->transformed[i] - parts->seasonal[i];
    if (knows_noise && is_break(predictions, i)) best = nearer_forecast(before, after, level);
    predictions->fences.expected[i] = best.level + parts->seasonal[i];
    predictions->errors[i] = (level - best.level) / error_spread(predictions, best);
  }
}

// A trend or a smooth curve is interpolated well, but forecast from one side worse than a walk is.
static double one_sided_excess(Task *task, const Predictions *predictions, double *scratch) {
  const Decomposition *parts = predictions->parts;
  int64_t count = parts->series.count;
  for (int64_t i = 0; i < count; i++) {
    Forecast before = predictions->before[i];
    double deviation = deviation_at(predictions, i) * error_spread(predictions, before);
    scratch[i] = (parts->adjusted[i] - before.level) / deviation;
  }
  return max_real(1, robust_deviation(task, scratch, count, NOISE_QUANTILE));
}

// A run of suspects counts as one error. So a few long runs do not pass for noise, and many short
// ones do.
static void measure_noise(Task *task, Predictions *predictions) {
  const double *adjusted = predictions->parts->adjusted;
  int64_t count = predictions->parts->series.count;
  double *counted = predictions->fences.low;
  for (int64_t i = 0; i < count; i++) {
    bool starts_run = count >= FEWEST_FOR_TAILS && i > 0 && !isnan(adjusted[i - 1]);
    counted[i] = !isnan(adjusted[i]) || starts_run ? predictions->errors[i] : NAN;
  }
  const double *levels = predictions->fences.expected;
  estimate_noise(task, counted, levels, count, NOISE_QUANTILE, predictions->deviations);
  if (task_ok(task)) predictions->one_sided = one_sided_excess(task, predictions, counted);
}

// How much wider the errors are beside gaps: the geometric mean of the drift on either side.
static double drift_at(const Decomposition *parts, int64_t row) {
  Series series = parts->series;
  if (row == 0 || row + 1 == series.count) return 1;
  double since = series.times[row] - series.times[row - 1];
  double until = series.times[row + 1] - series.times[row];
  if (max_real(since, until) <= series.long_step) return 1;
  return sqrt(drift_factor(series, parts->model, since) *
              drift_factor(series, parts->model, until));
}

// The series jumps to a run of suspects and back. So the middle of the run, though far from any
// good row, is judged by how far the series may move from one row to the next.
static double jump_spread(const Decomposition *parts, int64_t row) {
  Series series = parts->series;
  double since = row > 0 ? series.times[row] - series.times[row - 1] : INFINITY;
  double until = row + 1 < series.count ? series.times[row + 1] - series.times[row] : INFINITY;
  return sqrt(max_real(1, parts->model.walk * min_real(since, until) / series.step));
}

// At an end of the series, a row that agrees with its neighbour may be the start of a new level.
static void cover_neighbors(const Predictions *predictions, int64_t row, double margin) {
  const Decomposition *parts = predictions->parts;
  for (int64_t neighbor = row - 1; neighbor <= row + 1; neighbor += 2) {
    if (neighbor < 0 || neighbor == parts->series.count) continue;
    if (fabs(parts->series.times[neighbor] - parts->series.times[row]) > long_gap(parts->series))
      continue;
    double level = parts->transformed[neighbor] - parts->seasonal[neighbor];
    widen_fences(predictions->fences, row, level + parts->seasonal[row], margin);
  }
}

// The fences always take in the forecast from either side. At a break, and where only one side is
// near, the row may belong to one side alone, so they take in the errors of each too.
static void fence_row(const Predictions *predictions, int64_t row, double k) {
  SeriesFences fences = predictions->fences;
  double seasonal = predictions->parts->seasonal[row];
  Forecast sides[] = {predictions->before[row], predictions->after[row]};
  Forecast both = combine_forecasts(sides[0], sides[1]);
  double spread = error_spread(predictions, both);
  if (isnan(predictions->parts->adjusted[row]))
    spread = min_real(spread, jump_spread(predictions->parts, row));
  double deviation = predictions->deviations[row] * spread * drift_at(predictions->parts, row);
  double margin = k * max_real(deviation, predictions->parts->rounding[row]);
  fences.low[row] = both.level + seasonal - margin;
  fences.high[row] = both.level + seasonal + margin;

  double remote = REMOTE_VARIANCE * both.variance;
  bool is_edge = max_real(sides[0].variance, sides[1].variance) > remote;
  bool is_one_sided = is_edge || is_break(predictions, row);
  double side_margin = k * deviation_at(predictions, row) * predictions->one_sided;
  if (is_edge) cover_neighbors(predictions, row, NEIGHBOR_MARGIN * side_margin);
  for (int side = 0; side < COUNT_OF(sides); side++) {
    if (sides[side].variance > remote) continue;
    margin = is_one_sided ? side_margin * error_spread(predictions, sides[side]) : 0;
    widen_fences(fences, row, sides[side].level + seasonal, margin);
  }
}

static double for_small_sample(double k, int64_t count) {
  return k * (1 + SMALL_SAMPLE_ROWS / (double)count);
}

static void revise_suspects(Task *task, Predictions *predictions) {
  Decomposition *parts = predictions->parts;
  double k = for_small_sample(IGNORED_DEVIATIONS, parts->series.count);
  SeriesFences fences = predictions->fences;
  for (int64_t i = 0; i < parts->series.count && task_tick(task, 4); i++) {
    fence_row(predictions, i, k);
    double value = parts->transformed[i];
    bool is_suspect = is_outside_fences(fences, i, value);
    parts->adjusted[i] = is_suspect ? NAN : value - parts->seasonal[i];
  }
}

// How much longer the tail of the errors is than a normal distribution's; at least 1.
static double tail_weight(Task *task, const Predictions *predictions) {
  int64_t count = predictions->parts->series.count;
  if (count < FEWEST_FOR_TAILS) return 1;
  double *scores = predictions->fences.low;
  for (int64_t i = 0; i < count; i++) {
    scores[i] = predictions->errors[i] / deviation_at(predictions, i);
  }
  double body = robust_deviation(task, scores, count, BODY_QUANTILE);
  double tail = robust_deviation(task, scores, count, TAIL_QUANTILE);
  return clamp_real(tail / max_real(body, 1 / HEAVIEST_TAIL), 1, HEAVIEST_TAIL);
}

// Makes a suspect of every outlier, and returns whether any was not one already.
static bool suspect_outliers(const Predictions *predictions) {
  Decomposition *parts = predictions->parts;
  bool any_is_new = false;
  for (int64_t i = 0; i < parts->series.count; i++) {
    if (!is_outside_fences(predictions->fences, i, parts->transformed[i])) continue;
    if (!isnan(parts->adjusted[i])) any_is_new = true;
    parts->adjusted[i] = NAN;
  }
  return any_is_new;
}

// At a break, an outlier's value shows its side only if it is within half the break of that side.
static Forecast forecast_outlier(const Predictions *predictions, int64_t row) {
  const Decomposition *parts = predictions->parts;
  Forecast before = predictions->before[row], after = predictions->after[row];
  double level = parts->transformed[row] - parts->seasonal[row];
  Forecast nearer = nearer_forecast(before, after, level);
  bool shows_side = fabs(level - nearer.level) < fabs(before.level - after.level) / 2;
  return shows_side && is_break(predictions, row) ? nearer : combine_forecasts(before, after);
}

// An outlier is predicted as a gap is, from no other outlier. Its fences move out if that is needed
// to keep the prediction between them.
static void predict_outliers(Task *task, const Predictions *predictions) {
  const Decomposition *parts = predictions->parts;
  SeriesFences fences = predictions->fences;
  if (suspect_outliers(predictions)) forecast_from_each_side(task, predictions);
  if (!task_tick(task, parts->series.count)) return;
  for (int64_t i = 0; i < parts->series.count; i++) {
    if (!is_outside_fences(fences, i, parts->transformed[i])) continue;
    fences.expected[i] = forecast_outlier(predictions, i).level + parts->seasonal[i];
    widen_fences(fences, i, fences.expected[i], 0);
  }
}

static void draw_final_fences(Task *task, Predictions *predictions, double k) {
  const Decomposition *parts = predictions->parts;
  int64_t count = parts->series.count;
  k = for_small_sample(k, count) * tail_weight(task, predictions);
  for (int64_t i = 0; i < count && task_tick(task, 4); i++) fence_row(predictions, i, k);
  allow_for_phases(task, parts, predictions->fences);
  if (task_ok(task)) predict_outliers(task, predictions);
}

void draw_fences(Task *task, Decomposition *parts, double k, SeriesFences fences) {
  int64_t count = parts->series.count;
  Predictions predictions = {
      .parts = parts,
      .fences = fences,
      .before = task_alloc(task, count, sizeof(Forecast)),
      .after = task_alloc(task, count, sizeof(Forecast)),
      .errors = task_alloc(task, count, sizeof(double)),
      .deviations = task_alloc(task, count, sizeof(double)),
  };
  if (task_ok(task)) predict_rows(task, &predictions, false);
  if (task_ok(task)) measure_noise(task, &predictions);
  if (task_ok(task)) revise_suspects(task, &predictions);
  if (task_ok(task)) predict_rows(task, &predictions, true);
  if (task_ok(task)) measure_noise(task, &predictions);
  if (task_ok(task)) draw_final_fences(task, &predictions, k);
  sqlite3_free(predictions.before);
  sqlite3_free(predictions.after);
  sqlite3_free(predictions.errors);
  sqlite3_free(predictions.deviations);
}
