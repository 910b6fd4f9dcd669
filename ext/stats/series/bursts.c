#include "stats/series/bursts.h"

#include "stats/order/selection.h"

// A burst rises by these multiples of the upper quartile of errors, and of the sensor's step.
#define BURST_ERRORS 6
#define BURST_STEPS 2.5

// It is also at least this multiple of what was expected, unless it comes every month.
#define BURST_RATIO 2

// Bursts keep recurring if there are this many, and they come at regular intervals, or fill this
// share of the rows, or are nearly all that is not zero.
enum { FEWEST_BURSTS = 6 };
#define BURST_SHARE 0.02

// Intervals are regular if half of them are within this share of their median.
#define REGULAR_INTERVAL 0.05

// The fence lies at this multiple of the height that all but the highest bursts stay under.
#define BURST_HEADROOM 3

// Dips recur if at least this share of the readings lie below the ceiling.
#define DIP_SHARE 0.05

typedef struct {
  int64_t rows, count;
  double *heights; // [count], each burst's greatest rise over what was expected
  double *starts;  // [count], the time of each
} Bursts;

static double least_rise(Task *task, const Readings *readings, const double *expected,
                         double *errors) {
  Series series = readings->series;
  for (int64_t i = 0; i < series.count; i++) errors[i] = series.values[i] - expected[i];
  double usual = sampled_size_quantile(task, errors, series.count, 0.75);
  return max_real(BURST_ERRORS * usual, BURST_STEPS * readings->resolution);
}

// Lists the runs of rows that pass what was expected both by a margin and by a ratio.
static void find_bursts(Series series, const double *expected, double margin, double ratio,
                        Bursts *bursts) {
  bursts->rows = bursts->count = 0;
  int64_t last_row = -2;
  for (int64_t i = 0; i < series.count; i++) {
    double rise = series.values[i] - expected[i];
    if (rise <= margin || series.values[i] < ratio * fabs(expected[i])) continue;
    if (i > last_row + 1) {
      bursts->starts[bursts->count] = series.times[i];
      bursts->heights[bursts->count++] = 0;
    }
    bursts->heights[bursts->count - 1] = max_real(bursts->heights[bursts->count - 1], rise);
    bursts->rows++;
    last_row = i;
  }
}

// Bursts that come at regular intervals. Both members are 0 if there are none.
typedef struct {
  double interval, height;
} Rhythm;

// Looks among the bursts that are at least half as high as the highest few.
static Rhythm find_rhythm(Task *task, const Bursts *bursts) {
  if (bursts->count < FEWEST_BURSTS) return (Rhythm){0};
  double *sorted = task_alloc(task, bursts->count, sizeof *sorted);
  if (!sorted) return (Rhythm){0};
  memcpy(sorted, bursts->heights, (size_t)bursts->count * sizeof *sorted);
  sort_doubles(task, sorted, bursts->count);
  double least_height = sorted[bursts->count - FEWEST_BURSTS] / 2;
  Rhythm rhythm = {.height = sorted[bursts->count - FEWEST_BURSTS / 2]};

  double *intervals = sorted;
  int64_t count = 0;
  double previous = NAN;
  for (int64_t i = 0; i < bursts->count; i++) {
    if (bursts->heights[i] < least_height) continue;
    if (!isnan(previous)) intervals[count++] = bursts->starts[i] - previous;
    previous = bursts->starts[i];
  }
  rhythm.interval = quantile_in_place(task, intervals, count, 0.5);
  int64_t regular = 0;
  for (int64_t i = 0; i < count; i++) {
    regular += fabs(intervals[i] - rhythm.interval) < REGULAR_INTERVAL * rhythm.interval;
  }
  sqlite3_free(sorted);
  return regular >= FEWEST_BURSTS - 1 && 2 * regular >= count ? rhythm : (Rhythm){0};
}

static bool are_frequent(Task *task, Series series, const Bursts *bursts) {
  if (bursts->count < FEWEST_BURSTS) return false;
  if ((double)bursts->rows >= BURST_SHARE * (double)series.count) return true;
  return sampled_size_quantile(task, series.values, series.count, 0.9) == 0;
}

// The height that recurring bursts reach, or 0 if there are none. Months are too uneven to make a
// cycle, so what comes every month is taken for a burst, whatever its ratio.
static double recurring_height(Task *task, const Readings *readings, const double *expected,
                               Bursts *bursts) {
  Series series = readings->series;
  double margin = least_rise(task, readings, expected, bursts->heights);
  find_bursts(series, expected, margin, BURST_RATIO, bursts);
  Rhythm rhythm = find_rhythm(task, bursts);
  if (rhythm.height > 0) return rhythm.height;
  if (are_frequent(task, series, bursts)) {
    return quantile_in_place(task, bursts->heights, bursts->count, 0.9);
  }
  find_bursts(series, expected, margin, 1, bursts);
  rhythm = find_rhythm(task, bursts);
  double months = 12 * rhythm.interval / (SECONDS_PER_YEAR * series.second);
  return fabs(months - 1) < REGULAR_INTERVAL ? rhythm.height : 0;
}

void allow_for_bursts(Task *task, const Readings *readings, SeriesFences fences) {
  Series series = readings->series;
  Bursts bursts = {
      .heights = task_alloc(task, series.count, sizeof(double)),
      .starts = task_alloc(task, series.count, sizeof(double)),
  };
  double height = 0;
  if (task_tick(task, series.count)) {
    height = recurring_height(task, readings, fences.expected, &bursts);
  }
  sqlite3_free(bursts.heights);
  sqlite3_free(bursts.starts);
  if (height == 0) return;
  double idle = sampled_quantile(task, series.values, series.count, 0.1);
  for (int64_t i = 0; i < series.count; i++) {
    fences.low[i] = min_real(fences.low[i], idle);
    fences.high[i] = max_real(fences.high[i], fences.expected[i] + BURST_HEADROOM * height);
  }
}

// The level that nine in ten of the readings below the ceiling stay above; NaN if the series does
// not rest at the ceiling, or seldom leaves it.
static double depth_of_dips(Task *task, Series series, double ceiling) {
  int64_t above = 0, below = 0;
  for (int64_t i = 0; i < series.count && task_tick(task, 1); i++) {
    above += series.values[i] > ceiling;
    below += series.values[i] < ceiling;
  }
  double count = (double)series.count;
  if ((double)above >= BURST_SHARE * count || (double)below < DIP_SHARE * count) return NAN;
  return sampled_quantile(task, series.values, series.count, 0.1 * (double)below / count);
}

void allow_for_dips(Task *task, const Readings *readings, SeriesFences fences) {
  Series series = readings->series;
  double ceiling = sampled_quantile(task, series.values, series.count, 0.5);
  double depth = depth_of_dips(task, series, ceiling);
  if (isnan(depth)) return;
  // Dips that a cycle foresees, as a thermostat's are, need no room.
  int64_t unforeseen = 0;
  for (int64_t i = 0; i < series.count; i++) {
    unforeseen += series.values[i] >= depth && series.values[i] < fences.low[i];
  }
  if (unforeseen < FEWEST_BURSTS) return;
  double lowest = ceiling - BURST_HEADROOM * (ceiling - depth);
  if (depth >= 0) lowest = max_real(lowest, 0);
  for (int64_t i = 0; i < series.count; i++) {
    fences.low[i] = min_real(fences.low[i], lowest);
    fences.high[i] = max_real(fences.high[i], ceiling);
  }
}
