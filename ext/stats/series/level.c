#include "stats/series/level.h"

// The model is chosen on this many stretches of a long series, each of this many rows.
enum { MODEL_STRETCHES = 8, MODEL_STRETCH_ROWS = 512 };

// Readings closer in time than this many steps still differ by that much of the walk.
#define SHORTEST_INTERVAL 0.5

// A forecast as vague as this, at the start or after a gap, turns no row away.
#define VAGUE_VARIANCE 20

void forecast_levels(Task *task, Series series, LevelModel model, Direction direction,
                     const double *gates, Forecast *forecasts) {
  if (!task_tick(task, series.count) || series.count == 0) return;
  int64_t stride = direction == FROM_BEFORE ? 1 : -1;
  int64_t row = direction == FROM_BEFORE ? 0 : series.count - 1;
  Forecast state = {0, NO_FORECAST};
  double time = series.times[row];
  for (; row >= 0 && row < series.count; row += stride) {
    double steps = fabs(series.times[row] - time) / series.step;
    state.variance += model.walk * clamp_real(steps, SHORTEST_INTERVAL, NO_FORECAST);
    time = series.times[row];
    forecasts[row] = state;
    double error = series.values[row] - state.level;
    bool is_gated = gates && state.variance < VAGUE_VARIANCE && fabs(error) > gates[row];
    if (isnan(error) || is_gated) continue;
    double gain = state.variance / (state.variance + model.noise);
    state.level += gain * error;
    state.variance = gain * model.noise;
  }
}

// The sum of the sizes of the errors, each row being predicted from both sides.
static double prediction_loss(Task *task, Series stretch, LevelModel model, Forecast *before,
                              Forecast *after) {
  forecast_levels(task, stretch, model, FROM_BEFORE, NULL, before);
  forecast_levels(task, stretch, model, FROM_AFTER, NULL, after);
  double loss = 0;
  for (int64_t i = 0; i < stretch.count && task_ok(task); i++) {
    double error = stretch.values[i] - combine_forecasts(before[i], after[i]).level;
    if (!isnan(error)) loss += fabs(error);
  }
  return loss;
}

LevelModel fit_level_model(Task *task, Series series) {
  static const double walks[] = {0.95, 0.6, 0.25, 0.08, 0.02};
  int64_t rows = min_int(series.count, MODEL_STRETCH_ROWS);
  int64_t spacing = max_int(rows, series.count / MODEL_STRETCHES);
  Forecast *forecasts = task_alloc(task, 2 * rows, sizeof *forecasts);
  LevelModel best = {walks[0], 1 - walks[0]};
  double least_loss = INFINITY;
  for (int i = 0; i < COUNT_OF(walks) && task_ok(task); i++) {
    LevelModel model = {walks[i], 1 - walks[i]};
    double loss = 0;
    for (int64_t begin = 0; begin + rows <= series.count; begin += spacing) {
      Series stretch = series_slice(series, begin, begin + rows);
      loss += prediction_loss(task, stretch, model, forecasts, forecasts + rows);
    }
    if (loss >= least_loss) continue;
    least_loss = loss;
    best = model;
  }
  sqlite3_free(forecasts);
  return best;
}

// A short array in ascending order, between two infinities, changed without branching on its
// values.
typedef struct {
  double values[2 * MAX_MEDIAN_RADIUS + 4]; // from values[1]
  int count;
} SortedWindow;

static void sorted_window_insert(SortedWindow *window, double value) {
  double *values = window->values;
  values[++window->count] = INFINITY;
  for (int i = window->count; i >= 1; i--) values[i] = clamp_real(value, values[i - 1], values[i]);
}

static void sorted_window_remove(SortedWindow *window, double value) {
  double *values = window->values;
  int below = 0;
  for (int i = 1; i <= window->count; i++) below += values[i] < value;
  memmove(values + below + 1, values + below + 2, (size_t)(window->count - below) * sizeof *values);
  window->count--;
}

static void unbroken_running_median(const double *values, int64_t count, int radius,
                                    double *medians) {
  SortedWindow window = {.values = {-INFINITY}};
  int64_t begin = 0, end = 0;
  for (int64_t i = 0; i < count; i++) {
    for (; begin < i - radius; begin++) sorted_window_remove(&window, values[begin]);
    for (; end < min_int(count, i + radius + 1); end++) sorted_window_insert(&window, values[end]);
    medians[i] = (window.values[(window.count + 1) / 2] + window.values[window.count / 2 + 1]) / 2;
  }
}

void running_median(Task *task, Series series, int radius, double *medians) {
  assert(radius <= MAX_MEDIAN_RADIUS);
  for (int64_t begin = 0, end = 0; begin < series.count; begin = end) {
    end = series_next_gap(series, begin, long_gap(series));
    if (!task_tick(task, (end - begin) * radius)) return;
    unbroken_running_median(series.values + begin, end - begin, radius, medians + begin);
  }
}
