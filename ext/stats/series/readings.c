#include "stats/series/readings.h"

#include "stats/order/sample.h"
#include "stats/scale.h"

// Changes below this share of the usual value are the rounding errors of arithmetic.
#define ARITHMETIC_NOISE 1e-13

// The sensor's step is this quantile of the changes from one reading to a different one.
#define SMALL_CHANGE_SHARE 0.1

// In a series that hardly ever changes, the only changes may be the outliers. So they show the step
// only if there are this many, and this share of the rows more, or if they are this small beside
// the values.
enum { FEWEST_CHANGES = 16 };
#define CHANGING_SHARE 0.04
#define SMALL_BESIDE_VALUES 0.05

// The finest decimal step that is looked for.
#define FINEST_DECIMAL 1e-6

// A run of this many equal values is far out if it lies this many times the range of the other
// values beyond them.
enum { LONG_RUN = 4 };
#define FAR_OUT_RANGES 2

// Unless the series jumps to the run and back, it may be a new level, if it is within this many.
#define ABSURD_RANGES 1000

// The others may have errors of their own, in this share of the rows at either end.
#define STRAY_SHARE 0.02

static bool is_whole_steps(double steps) {
  if (steps != 0 && fabs(steps) < 0.5) return false;
  return fabs(steps - rint(steps)) <= FINEST_DECIMAL;
}

// The greatest of 1, 0.1, 0.01, ... that divides every value, or 0.
static double decimal_resolution(const double *values, int64_t count) {
  double per_unit = 1;
  for (int64_t i = 0; i < count; i++) {
    while (!isnan(values[i]) && !is_whole_steps(values[i] * per_unit)) {
      per_unit *= 10;
      if (1 / per_unit < FINEST_DECIMAL) return 0;
    }
  }
  return 1 / per_unit;
}

static double sensor_resolution(Task *task, const Readings *readings, double usual_size,
                                double *changes) {
  const double *values = readings->values;
  int64_t count = 0;
  double previous = NAN;
  for (int64_t i = 0; i < readings->series.count; i++) {
    if (isnan(values[i])) continue;
    changes[count] = fabs(values[i] - previous);
    count += changes[count] > 0;
    previous = values[i];
  }
  double small_change = sampled_quantile(task, changes, count, SMALL_CHANGE_SHARE);
  bool changes_often = (double)count >= FEWEST_CHANGES + CHANGING_SHARE * (double)readings->known;
  bool is_small = count > 0 && small_change <= SMALL_BESIDE_VALUES * usual_size;
  if (changes_often || is_small) return small_change;
  return decimal_resolution(values, readings->series.count);
}

// The range of the values, less strays. A run of one value counts once, so that no length of it
// hides it. A series that seldom changes has no range to be outside of.
static Extent usual_values(Task *task, Series series, double *scratch) {
  int64_t count = 0;
  for (int64_t row = 0; row < series.count; row = series_next_change(series, row)) {
    if (!isnan(series.values[row])) scratch[count++] = series.values[row];
  }
  if (count < FEWEST_CHANGES) return (Extent){-INFINITY, INFINITY};
  double stray = STRAY_SHARE + 1 / (double)(count - 1);
  double low = sampled_quantile(task, scratch, count, stray);
  double high = sampled_quantile(task, scratch, count, 1 - stray);
  return low < high ? (Extent){low, high} : (Extent){-INFINITY, INFINITY};
}

// How many times the range of the values x lies beyond them; 0 for NaN.
static double ranges_beyond(Extent usual, double x) {
  return max_real(max_real(usual.low - x, x - usual.high) / (usual.high - usual.low), 0);
}

// A sensor that fails may repeat one value for any length of time, which the model would take for
// two steps. Zero is left, since things do stop.
static void blank_far_runs(Task *task, Readings *readings, double *scratch) {
  Series series = readings->series;
  Extent usual = NO_EXTENT; // found when it is first needed
  double before = NAN;
  for (int64_t begin = 0, end = 0; end < series.count && task_tick(task, 1); begin = end) {
    end = series_next_change(series, begin);
    double value = series.values[begin], from = before;
    double to = end < series.count ? series.values[end] : NAN;
    before = value;
    if (end - begin < LONG_RUN || value == 0) continue;
    if (extent_is_empty(usual)) usual = usual_values(task, series, scratch);
    bool jumps_back = ranges_beyond(usual, from) <= FAR_OUT_RANGES &&
                      ranges_beyond(usual, to) <= FAR_OUT_RANGES && !isnan(from + to);
    if (ranges_beyond(usual, value) <= (jumps_back ? FAR_OUT_RANGES : ABSURD_RANGES)) continue;
    if (series.values[series_skip(series, begin, LONG_RUN) - 1] != value) continue;
    for (int64_t i = begin; i < end; i++) {
      readings->known -= !isnan(readings->values[i]);
      readings->values[i] = NAN;
    }
  }
}

static void scale_readings(Task *task, Readings *readings, double *scratch) {
  double *values = readings->values;
  double usual = sampled_size_quantile(task, values, readings->series.count, 0.75);
  double resolution = sensor_resolution(task, readings, usual, scratch);
  double scale = scale_for(usual > 0 ? usual : resolution > 0 ? resolution : 1);
  for (int64_t i = 0; i < readings->series.count; i++) {
    double scaled = values[i] * scale;
    values[i] = fabs(scaled) > LARGEST_READING ? copysign(LARGEST_READING, scaled) : scaled;
  }
  readings->unit = 1 / scale;
  readings->resolution = clamp_real(resolution * scale, ARITHMETIC_NOISE, LARGEST_READING);
}

Readings gather_readings(Task *task, SeriesRows rows) {
  Readings readings = {.values = arena_alloc(task, rows.count, sizeof(double))};
  readings.series = (Series){rows.times, readings.values, rows.count, .second = rows.second};
  for (int64_t i = 0; i < rows.count && task_tick(task, 1); i++) {
    assert(fabs(rows.times[i]) <= LARGEST_TIME && (i == 0 || rows.times[i - 1] <= rows.times[i]));
    bool is_reading = isfinite(rows.values[i]) && !repeats_row_before(rows, i);
    readings.values[i] = is_reading ? rows.values[i] : NAN;
    readings.known += is_reading;
  }
  series_measure_steps(task, &readings.series);
  ArenaMark mark = arena_mark(task);
  double *scratch = arena_alloc(task, rows.count, sizeof *scratch);
  if (task_ok(task)) {
    blank_far_runs(task, &readings, scratch);
    scale_readings(task, &readings, scratch);
  }
  arena_release(task, mark);
  return readings;
}
