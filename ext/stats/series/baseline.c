#include "stats/series/baseline.h"

#include "stats/series/compass.h"
#include "stats/series/counter.h"
#include "stats/series/habits.h"
#include "stats/series/predictors.h"
#include "stats/series/pulses.h"

// Where a series has bursts, its deviation on their side is at least this share of their height.
#define BURST_DEVIATION 0.6

// A reading that its predictors contradict is an outlier only if it is also this many standard
// deviations from what its own series suggests.
#define LEAST_OWN_SCORE 1.5

// Zero is a floor if at least this share of the readings are 0, and less than that one below it.
#define FLOOR_SHARE 0.1
#define BELOW_FLOOR_SHARE 0.01

// The values that may be expected: those of the good readings' sign, if they have one.
static Extent expected_range(const SeriesModel *model) {
  Extent good = NO_EXTENT;
  for (int64_t i = 0; i < model->series.count; i++) {
    if (model->cleaned[i] == model->series.values[i]) good = extent_with(good, model->cleaned[i]);
  }
  return (Extent){good.low >= 0 ? 0 : -INFINITY, good.low < 0 && good.high <= 0 ? 0 : INFINITY};
}

static void draw_fences(Task *task, const SeriesModel *model, double k, SeriesFences fences) {
  double depth = k * BURST_DEVIATION * height_of_bursts(task, model, -1);
  double height = k * BURST_DEVIATION * height_of_bursts(task, model, 1);
  Extent range = expected_range(model);
  for (int64_t i = 0; i < model->series.count && task_tick(task, 2); i++) {
    double centre = model->expected[i], margin = k * model->deviations[i];
    double expected = transform_back(model->transform, centre);
    fences.expected[i] = extent_clamp(range, expected);
    double deepest = max_real(fences.expected[i] - depth, range.low >= 0 ? 0 : -INFINITY);
    fences.low[i] = min_real(transform_back(model->transform, centre - margin), deepest);
    fences.high[i] =
        max_real(transform_back(model->transform, centre + margin), fences.expected[i] + height);
  }
}

// Amounts that often rest at zero, as rainfall does, cannot go below it, however noisy they are.
static void stop_at_zero(Task *task, const Readings *readings, double k, SeriesFences fences) {
  Series series = readings->series;
  int64_t zeros = 0, negatives = 0;
  for (int64_t i = 0; i < series.count && task_tick(task, 1); i++) {
    zeros += series.values[i] == 0;
    negatives += series.values[i] < 0;
  }
  double known = (double)readings->known;
  if ((double)zeros < FLOOR_SHARE * known || (double)negatives >= BELOW_FLOOR_SHARE * known) return;
  double lowest = -k * readings->resolution / 3;
  for (int64_t i = 0; i < series.count; i++) {
    fences.low[i] = max_real(fences.low[i], lowest);
    fences.expected[i] = max_real(fences.expected[i], 0);
  }
}

// Too few readings to judge are joined by straight lines.
static void join_readings(Series series, SeriesFences fences) {
  int64_t before = -1, after = series_neighbor(series, -1, 1);
  for (int64_t i = 0; i < series.count; i++) {
    if (i == after) after = series_neighbor(series, before = i, 1);
    int64_t from = before >= 0 ? before : after, to = after >= 0 ? after : before;
    fences.expected[i] = fences.low[i] = fences.high[i] = NAN;
    if (from < 0) continue;
    double span = series.times[to] - series.times[from];
    double share = span > 0 ? (series.times[i] - series.times[from]) / span : 0;
    fences.expected[i] = series.values[from] + share * (series.values[to] - series.values[from]);
  }
}

// On the scale of the readings. Returns the period of the strongest cycle.
static double fence_readings(Task *task, Readings *readings, double k, double period,
                             SeriesFences fences) {
  bool is_compass = holds_directions(task, readings);
  if (is_compass) unwrap_directions(task, readings);
  SeriesModel model = fit_series_model(task, readings, period);
  if (!task_ok(task)) return NAN;
  allow_for_schedules(task, &model);
  allow_for_switching(task, &model);
  allow_for_climbs(task, &model);
  draw_fences(task, &model, k, fences);
  stop_at_zero(task, readings, k, fences);
  if (is_counter(task, readings->series)) fence_counter(task, readings, k, fences);
  if (is_compass) wrap_fences(task, readings, fences);
  return period > 0 && model.cycles.count > 0 ? period : model.cycles.strongest;
}

static double in_callers_unit(const Readings *readings, double x) {
  return isnan(x) ? x : clamp_real(x * readings->unit, -DBL_MAX, DBL_MAX);
}

static void copy_row_fences(SeriesFences from, int64_t from_row, SeriesFences to, int64_t to_row) {
  to.expected[to_row] = from.expected[from_row];
  to.low[to_row] = from.low[from_row];
  to.high[to_row] = from.high[from_row];
}

// Ignores the predictors.
static double fit_own_baseline(Task *task, SeriesRows rows, double k, double period,
                               SeriesFences fences) {
  ArenaMark mark = arena_mark(task);
  Readings readings = gather_readings(task, rows);
  double strongest = NAN;
  if (task_ok(task) && readings.known < FEWEST_READINGS) join_readings(readings.series, fences);
  if (task_ok(task) && readings.known >= FEWEST_READINGS)
    strongest = fence_readings(task, &readings, k, period, fences);
  for (int64_t i = 0; i < rows.count && task_tick(task, 1); i++) {
    fences.expected[i] = in_callers_unit(&readings, fences.expected[i]);
    fences.low[i] = in_callers_unit(&readings, fences.low[i]);
    fences.high[i] = in_callers_unit(&readings, fences.high[i]);
    if (repeats_row_before(rows, i)) copy_row_fences(fences, i - 1, fences, i);
  }
  arena_release(task, mark);
  return strongest;
}

static SeriesRows rows_with_values(SeriesRows rows, const double *values) {
  rows.values = values;
  return rows;
}

// The guide, and the differences from it, are series too. A row is judged by the differences where
// that is the more precise. But where the guide has a pulse, either the predictors are wrong or the
// row shares their shock, so it is judged in whichever way suits it better.
static void heed_guide(Task *task, SeriesRows rows, const double *guide, double k, double period,
                       SeriesFences own) {
  double *differences = arena_alloc(task, rows.count, sizeof *differences);
  SeriesFences of_guide = allocate_fences(task, rows.count),
               guided = allocate_fences(task, rows.count);
  if (!task_ok(task)) return;
  for (int64_t i = 0; i < rows.count; i++) differences[i] = rows.values[i] - guide[i];
  fit_own_baseline(task, rows_with_values(rows, guide), 2, period, of_guide);
  fit_own_baseline(task, rows_with_values(rows, differences), k, period, guided);
  for (int64_t i = 0; i < rows.count && task_tick(task, 2); i++) {
    guided.expected[i] += guide[i];
    guided.low[i] += guide[i];
    guided.high[i] += guide[i];
    double value = rows.values[i];
    bool is_better = guided.high[i] - guided.low[i] < own.high[i] - own.low[i];
    if (fabs(margins_from_expected(of_guide, i, guide[i])) > 1.01 * SUSPECT_SCORE / 2) {
      is_better = fabs(value - guided.expected[i]) < fabs(value - own.expected[i]);
    }
    bool shows_error =
        k * margins_from_expected(own, i, value) * copysign(1, value - guided.expected[i]) >
        LEAST_OWN_SCORE;
    if (is_outside_fences(guided, i, value) && !shows_error) continue;
    if (is_better) copy_row_fences(guided, i, own, i);
  }
}

double fit_baseline(Task *task, SeriesRows rows, double k, double period, SeriesFences fences) {
  double strongest = fit_own_baseline(task, rows, k, period, fences);
  if (rows.predictor_count == 0) return strongest;
  ArenaMark mark = arena_mark(task);
  double *guide = arena_alloc(task, rows.count, sizeof *guide);
  if (guide && follow_predictors(task, rows, guide))
    heed_guide(task, rows, guide, k, period, fences);
  arena_release(task, mark);
  return strongest;
}
