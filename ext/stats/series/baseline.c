#include "stats/series/baseline.h"

#include "stats/series/bursts.h"
#include "stats/series/compass.h"
#include "stats/series/dropouts.h"
#include "stats/series/peers.h"
#include "stats/series/switching.h"

// Zero is a floor if at least this share of the readings are 0, and less than that one below it.
#define FLOOR_SHARE 0.1
#define BELOW_FLOOR_SHARE 0.01

// The fence then lies this many steps of the sensor below zero, so that one step is clearly inside.
#define FLOOR_STEPS 1.5

// Predicts the series at times that have no reading.
typedef struct {
  const Decomposition *parts;
  Series levels; // at each reading
  int64_t hint;
  PeerFinder finders[MAX_CYCLES];
} GapFiller;

// The level at a reading is its prediction, drawn towards its own value.
static void gap_filler_begin(GapFiller *filler, const Decomposition *parts, const double *expected,
                             double *levels) {
  for (int64_t i = 0; i < parts->series.count; i++) {
    double level = expected[i] - parts->seasonal[i];
    double own = isnan(parts->adjusted[i]) ? level : parts->adjusted[i];
    levels[i] = level + parts->model.walk * (own - level);
  }
  filler->parts = parts;
  filler->levels = series_with_values(parts->series, levels);
  filler->hint = 0;
  for (int c = 0; c < parts->cycles.count; c++) {
    Series detrended = series_with_values(parts->series, parts->detrended[c]);
    peer_finder_begin(&filler->finders[c], detrended, parts->cycles.periods[c]);
  }
}

static double fill_gap(GapFiller *filler, double time) {
  double prediction = series_interpolate(&filler->levels, time, &filler->hint);
  for (int c = 0; c < filler->parts->cycles.count; c++) {
    PeerFinder *finder = &filler->finders[c];
    find_peers_of_time(finder, time);
    if (finder->counts[0] > 0) prediction += trimmed_mean_of_peers(finder, 0);
  }
  return transform_back(filler->parts->transform, prediction);
}

static void transform_fences_back(Transform transform, int64_t count, SeriesFences fences) {
  for (int64_t i = 0; i < count; i++) {
    fences.expected[i] = transform_back(transform, fences.expected[i]);
    fences.low[i] = transform_back(transform, fences.low[i]);
    fences.high[i] = transform_back(transform, fences.high[i]);
  }
}

// Amounts that often rest at zero, as rainfall does, cannot go below it, however noisy they are.
static void stop_at_zero(Task *task, const Readings *readings, SeriesFences fences) {
  Series series = readings->series;
  int64_t zeros = 0, negatives = 0;
  for (int64_t i = 0; i < series.count && task_tick(task, 1); i++) {
    zeros += series.values[i] == 0;
    negatives += series.values[i] < 0;
  }
  double count = (double)series.count;
  if ((double)zeros < FLOOR_SHARE * count || (double)negatives >= BELOW_FLOOR_SHARE * count) return;
  double lowest = -FLOOR_STEPS * readings->resolution;
  for (int64_t i = 0; i < series.count; i++) fences.low[i] = max_real(fences.low[i], lowest);
}

// Where all good readings have one sign, so has every expected value.
static Extent range_by_sign(Series series, SeriesFences fences) {
  Extent range = NO_EXTENT;
  for (int64_t i = 0; i < series.count; i++) {
    double value = series.values[i];
    if (value >= fences.low[i] && value <= fences.high[i]) range = extent_with(range, value);
  }
  if (range.low >= 0 && range.high >= 0) return (Extent){0, INFINITY};
  return (Extent){-INFINITY, range.low < 0 && range.high <= 0 ? 0 : INFINITY};
}

// One row of SeriesFences.
typedef struct {
  double expected, low, high;
} RowFences;

static RowFences fences_of_row(SeriesFences fences, int64_t row) {
  return (RowFences){fences.expected[row], fences.low[row], fences.high[row]};
}

static RowFences centre_fences_on(RowFences fences, double expected) {
  double move = expected - fences.expected;
  return (RowFences){expected, fences.low + move, fences.high + move};
}

static double in_callers_unit(const Readings *readings, double x) {
  return clamp_real(x * readings->unit, -DBL_MAX, DBL_MAX);
}

// Gives each of the caller's rows its reading's fences. A row with no reading gets fences as wide
// as the last reading's. `judged` is the end of `fences`, so each is read before it is overwritten.
static void spread_over_rows(Task *task, SeriesRows rows, const Readings *readings,
                             GapFiller *filler, SeriesFences judged, SeriesFences fences) {
  Extent range = range_by_sign(readings->series, judged);
  RowFences latest = fences_of_row(judged, 0);
  int64_t next = 0;
  for (int64_t row = 0; row < rows.count && task_tick(task, 4); row++) {
    if (next < readings->series.count && readings->rows[next] == row) {
      latest = fences_of_row(judged, next++);
    }
    bool has_reading = next > 0 && rows_are_same_reading(rows, readings->rows[next - 1], row);
    RowFences own = latest;
    if (!has_reading) own = centre_fences_on(latest, fill_gap(filler, rows.times[row]));
    double expected = clamp_real(own.expected, range.low, range.high);
    fences.expected[row] = in_callers_unit(readings, expected);
    double low = min_real(own.low, expected - readings->resolution);
    double high = max_real(own.high, expected + readings->resolution);
    fences.low[row] = in_callers_unit(readings, low);
    fences.high[row] = in_callers_unit(readings, high);
  }
}

static void join_few_readings(SeriesRows rows, const Readings *readings, SeriesFences fences) {
  int64_t hint = 0;
  for (int64_t i = 0; i < rows.count; i++) {
    fences.expected[i] = fences.low[i] = fences.high[i] = NAN;
    if (readings->series.count == 0) continue;
    double value = series_interpolate(&readings->series, rows.times[i], &hint);
    fences.expected[i] = in_callers_unit(readings, value);
  }
}

static void judge_readings(Task *task, SeriesRows rows, const Readings *readings,
                           Decomposition *parts, double k, SeriesFences fences) {
  int64_t count = readings->series.count;
  int64_t offset = rows.count - count;
  SeriesFences judged = {fences.expected + offset, fences.low + offset, fences.high + offset};
  draw_fences(task, parts, k, judged);
  double *levels = task_alloc(task, count, sizeof *levels);
  if (!levels) return;
  GapFiller filler;
  gap_filler_begin(&filler, parts, judged.expected, levels);
  transform_fences_back(parts->transform, count, judged);
  allow_for_bursts(task, readings, judged);
  allow_for_dips(task, readings, judged);
  double least_jump = least_switch(task, readings);
  allow_for_switching(task, readings, parts, least_jump, judged);
  allow_for_dropouts(task, readings, parts, least_jump, k, judged);
  stop_at_zero(task, readings, judged);
  spread_over_rows(task, rows, readings, &filler, judged, fences);
  sqlite3_free(levels);
}

double fit_baseline(Task *task, SeriesRows rows, double k, double period, SeriesFences fences) {
  Readings readings = gather_readings(task, rows);
  Decomposition parts = {.cycles.strongest = NAN};
  if (readings.series.count < FEWEST_READINGS) {
    join_few_readings(rows, &readings, fences);
  } else {
    bool is_compass = holds_directions(task, &readings);
    if (is_compass) unwrap_directions(task, &readings);
    decompose_series(task, &readings, period, &parts);
    if (task_ok(task)) judge_readings(task, rows, &readings, &parts, k, fences);
    if (is_compass) wrap_fences(task, &readings, rows.count, fences);
  }
  decomposition_end(&parts);
  readings_end(&readings);
  return parts.cycles.strongest;
}
