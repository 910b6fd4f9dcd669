#include "stats/series/level.h"

// The model is chosen on this many stretches of a long series, each of this many rows.
enum { MODEL_STRETCHES = 8, MODEL_STRETCH_ROWS = 512 };

// Readings closer in time than this many steps still differ by that much of the walk.
#define SHORTEST_INTERVAL 0.5

// A forecast as vague as this, at the start or after a gap, turns no row away.
#define VAGUE_VARIANCE 20

void forecast_levels(Task *task, Series series, LevelModel model, Direction direction,
                     const double *gates, Forecast *forecasts) {
  assert(series.count > 0);
  int64_t stride = direction == FROM_BEFORE ? 1 : -1;
  int64_t row = direction == FROM_BEFORE ? 0 : series.count - 1;
  Forecast state = {0, NO_FORECAST};
  double time = series.times[row];
  for (; row >= 0 && row < series.count && task_tick(task, 2); row += stride) {
    double interval = fabs(series.times[row] - time);
    double steps = interval / series.step;
    state.variance += model.walk * clamp_real(steps, SHORTEST_INTERVAL, NO_FORECAST);
    time = series.times[row];
    forecasts[row] = state;
    double error = series.values[row] - state.level;
    bool is_gated = gates && state.variance < VAGUE_VARIANCE &&
                    fabs(error) > gates[row] * drift_factor(series, model, interval);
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
