// A first fit, by medians, withstands outliers and names the suspects. A second, by means and
// without the suspects, is more precise.
#include "stats/series/decomposition.h"

#include "stats/series/cycle.h"
#include "stats/series/noise.h"
#include "stats/series/running_median.h"

// A suspect is this many standard deviations from the running median.
#define SUSPECT_DEVIATIONS 3

// The standard deviation that is allowed for rounding, in steps of the sensor.
#define ROUNDING_DEVIATION 0.4

// The series climbs to a peak if no one step is over this share of the peak's height.
#define CLIMB_SHARE 0.45

// Replaces an earlier estimate of a cycle by the values less their trend. The trend is found with
// that estimate taken off, so that it does not depend on which phases have readings.
static void detrend_again(Task *task, Series series, double period, double *estimate,
                          double *scratch) {
  for (int64_t i = 0; i < series.count; i++) scratch[i] = series.values[i] - estimate[i];
  remove_trend(task, series_with_values(series, scratch), period, scratch);
  for (int64_t i = 0; i < series.count; i++) estimate[i] += scratch[i];
}

// Fits each cycle to what the shorter one leaves. `adjusted` comes in as the values, with NaN for
// the rows to ignore, and leaves without the cycles. The first fit leaves its estimates in
// `detrended`, for the second to start from.
static void fit_cycles(Task *task, Decomposition *parts, PeerAverage average, double *cycle) {
  Series rest = series_with_values(parts->series, parts->adjusted);
  memset(parts->seasonal, 0, (size_t)rest.count * sizeof *parts->seasonal);
  for (int c = 0; c < parts->cycles.count; c++) {
    double period = parts->cycles.periods[c];
    double *detrended = parts->detrended[c];
    detrend_again(task, rest, period, detrended, cycle);
    if (average == MEAN_OF_OTHERS) shrink_detail(task, rest, period, detrended, cycle);
    estimate_cycle(task, series_with_values(rest, detrended), period, average, cycle);
    if (!task_ok(task)) return;
    for (int64_t i = 0; i < rest.count; i++) {
      // A row with no peers is its own cycle, as nothing shows what it should have been.
      if (isnan(cycle[i])) cycle[i] = detrended[i];
      if (isnan(cycle[i])) cycle[i] = i > 0 ? cycle[i - 1] : 0; // it is a suspect, too
      parts->seasonal[i] += cycle[i];
      parts->adjusted[i] -= cycle[i];
    }
    if (average == MEDIAN_WITH_OWN) memcpy(detrended, cycle, (size_t)rest.count * sizeof *cycle);
  }
}

// Where a series rises steadily, each row is its own running median, and its error shows no noise.
// The lesser of its changes from its two nearest rows does.
static double lesser_change(Series series, int64_t row) {
  double before = series.values[row > 0 ? row - 1 : row + 2];
  double after = series.values[row + 1 < series.count ? row + 1 : row - 2];
  return min_real(fabs(series.values[row] - before), fabs(series.values[row] - after));
}

// Sets each row's gate: for a row too far from the running median, the limit; else infinity.
static void gate_distant_rows(Task *task, Decomposition *parts, double resolution, double *gates) {
  Series adjusted = series_with_values(parts->series, parts->adjusted);
  int64_t count = adjusted.count;
  double *levels = task_alloc(task, count, sizeof *levels);
  double *errors = task_alloc(task, count, sizeof *errors);
  if (task_ok(task)) running_median(task, adjusted, levels);
  for (int64_t i = 0; i < count && task_ok(task); i++) {
    double distance = fabs(adjusted.values[i] - levels[i]);
    errors[i] = max_real(distance, lesser_change(adjusted, i) / sqrt(2));
    levels[i] += parts->seasonal[i];
    double slope = transform_slope(parts->transform, transform_back(parts->transform, levels[i]));
    parts->rounding[i] = ROUNDING_DEVIATION * resolution * slope;
  }
  if (task_ok(task)) estimate_noise(task, errors, levels, count, UPPER_QUARTILE, gates);
  for (int64_t i = 0; i < count && task_ok(task); i++) {
    double limit = SUSPECT_DEVIATIONS * max_real(gates[i], parts->rounding[i]);
    gates[i] = errors[i] > limit ? limit : INFINITY;
  }
  sqlite3_free(levels);
  sqlite3_free(errors);
}

// Looks along the suspects beside the good row `foot`, in the direction of `stride`, and keeps
// those up to their peak if the series climbs to it.
static void keep_climb(const double *values, int64_t foot, int64_t stride, int64_t suspects,
                       double *kept) {
  double height = 0, largest_step = 0, step_before_peak = 0;
  int64_t peak = foot;
  for (int64_t row = foot + stride; suspects > 0; row += stride, suspects--) {
    largest_step = max_real(largest_step, fabs(values[row] - values[row - stride]));
    if (fabs(values[row] - values[foot]) <= height) continue;
    height = fabs(values[row] - values[foot]);
    step_before_peak = largest_step;
    peak = row;
  }
  if (step_before_peak > CLIMB_SHARE * height) return;
  for (int64_t row = peak; row != foot; row -= stride) kept[row] = values[row];
}

// The filter loses a series that turns steeply, as pressure does in a storm, although it never
// jumps.
static void keep_climbs(Task *task, Series adjusted, double *kept) {
  for (int64_t begin = 0, end = 0; begin < adjusted.count && task_tick(task, 1); begin = end + 1) {
    for (end = begin; end < adjusted.count && isnan(kept[end]);) end++;
    if (end == begin) continue;
    if (begin > 0) keep_climb(adjusted.values, begin - 1, 1, end - begin, kept);
    if (end < adjusted.count) keep_climb(adjusted.values, end, -1, end - begin, kept);
  }
}

// A distant row stays a suspect only if the series jumps to it from both sides. A peak that the
// series climbs to, or a shock that dies away, is followed by the filter from one side at least.
static void mark_suspects(Task *task, Decomposition *parts, const double *gates, double *kept) {
  Series adjusted = series_with_values(parts->series, parts->adjusted);
  int64_t count = adjusted.count;
  for (int64_t i = 0; i < count; i++) kept[i] = isinf(gates[i]) ? adjusted.values[i] : NAN;
  parts->model = fit_level_model(task, series_with_values(adjusted, kept));
  Forecast *forecasts = task_alloc(task, count, sizeof *forecasts);
  for (Direction direction = FROM_BEFORE; direction <= FROM_AFTER; direction++) {
    forecast_levels(task, adjusted, parts->model, direction, gates, forecasts);
    for (int64_t i = 0; i < count && task_ok(task); i++) {
      if (fabs(adjusted.values[i] - forecasts[i].level) <= gates[i]) kept[i] = adjusted.values[i];
    }
  }
  keep_climbs(task, adjusted, kept);
  for (int64_t i = 0; i < count; i++) {
    parts->adjusted[i] = isnan(kept[i]) ? NAN : parts->transformed[i];
  }
  sqlite3_free(forecasts);
}

static void fit_twice(Task *task, Decomposition *parts, double resolution) {
  int64_t count = parts->series.count;
  double *gates = task_alloc(task, count, sizeof *gates);
  double *scratch = task_alloc(task, count, sizeof *scratch);
  if (task_ok(task)) fit_cycles(task, parts, MEDIAN_WITH_OWN, scratch);
  if (task_ok(task)) gate_distant_rows(task, parts, resolution, gates);
  if (task_ok(task)) mark_suspects(task, parts, gates, scratch);
  if (task_ok(task)) fit_cycles(task, parts, MEAN_OF_OTHERS, scratch);
  if (task_ok(task)) {
    parts->model = fit_level_model(task, series_with_values(parts->series, parts->adjusted));
  }
  sqlite3_free(gates);
  sqlite3_free(scratch);
}

void decompose_series(Task *task, const Readings *readings, double period, Decomposition *parts) {
  Series series = readings->series;
  assert(series.count >= FEWEST_READINGS);
  *parts = (Decomposition){0};
  parts->cycles = period == FIND_CYCLES ? find_cycles(task, series) : given_cycle(series, period);
  parts->transform = choose_transform(task, series, &parts->cycles);
  parts->transformed = task_alloc(task, series.count, sizeof(double));
  parts->seasonal = task_alloc(task, series.count, sizeof(double));
  parts->adjusted = task_alloc(task, series.count, sizeof(double));
  parts->rounding = task_alloc(task, series.count, sizeof(double));
  for (int c = 0; c < parts->cycles.count; c++) {
    parts->detrended[c] = task_alloc_zeroed(task, series.count, sizeof(double));
  }
  if (!task_tick(task, series.count)) return;
  for (int64_t i = 0; i < series.count; i++) {
    parts->transformed[i] = transform_value(parts->transform, series.values[i]);
    parts->adjusted[i] = parts->transformed[i];
  }
  parts->series = series_with_values(series, parts->transformed);
  fit_twice(task, parts, readings->resolution);
}

void decomposition_end(Decomposition *parts) {
  sqlite3_free(parts->transformed);
  sqlite3_free(parts->seasonal);
  sqlite3_free(parts->adjusted);
  sqlite3_free(parts->rounding);
  for (int c = 0; c < MAX_CYCLES; c++) sqlite3_free(parts->detrended[c]);
}
