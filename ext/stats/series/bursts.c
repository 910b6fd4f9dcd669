#include "stats/series/bursts.h"

#include "stats/order/selection.h"

// A burst is at least this multiple of what was expected, and rises by this multiple of the upper
// quartile of errors.
#define BURST_RATIO 2
#define BURST_ERRORS 6

// Bursts keep recurring if there are this many, and they fill this share of the rows or come at
// regular intervals.
enum { FEWEST_BURSTS = 6 };
#define BURST_SHARE 0.02

// Intervals are regular if half of them are within this share of their median.
#define REGULAR_INTERVAL 0.05

// The fence lies at this multiple of the height that all but the highest bursts stay under.
#define BURST_HEADROOM 3

typedef struct {
  int64_t rows, count;
  double *heights; // [count], each burst's greatest rise over what was expected
  double *starts;  // [count], the time of each
} Bursts;

static double least_rise(Task *task, const Readings *readings, SeriesFences fences,
                         double *errors) {
  Series series = readings->series;
  for (int64_t i = 0; i < series.count; i++) errors[i] = series.values[i] - fences.expected[i];
  double usual = sampled_size_quantile(task, errors, series.count, 0.75);
  return max_real(BURST_ERRORS * usual, 2.5 * readings->resolution);
}

static void find_bursts(Series series, SeriesFences fences, double margin, Bursts *bursts) {
  int64_t last_row = -2;
  for (int64_t i = 0; i < series.count; i++) {
    double rise = series.values[i] - fences.expected[i];
    if (rise <= margin || series.values[i] < BURST_RATIO * fabs(fences.expected[i])) continue;
    if (i > last_row + 1) {
      bursts->starts[bursts->count] = series.times[i];
      bursts->heights[bursts->count++] = 0;
    }
    bursts->heights[bursts->count - 1] = max_real(bursts->heights[bursts->count - 1], rise);
    bursts->rows++;
    last_row = i;
  }
}

// Whether the bursts that are at least half as high as the highest few come at regular intervals.
static bool come_regularly(Task *task, const Bursts *bursts) {
  double *scratch = task_alloc(task, bursts->count, sizeof *scratch);
  if (!scratch) return false;
  memcpy(scratch, bursts->heights, (size_t)bursts->count * sizeof *scratch);
  sort_doubles(task, scratch, bursts->count);
  double least_height = scratch[bursts->count - FEWEST_BURSTS] / 2;
  double *intervals = scratch;
  int64_t count = 0;
  double previous = NAN;
  for (int64_t i = 0; i < bursts->count; i++) {
    if (bursts->heights[i] < least_height) continue;
    if (!isnan(previous)) intervals[count++] = bursts->starts[i] - previous;
    previous = bursts->starts[i];
  }
  double median = quantile_in_place(task, intervals, count, 0.5);
  int64_t regular = 0;
  for (int64_t i = 0; i < count; i++) {
    regular += fabs(intervals[i] - median) <= REGULAR_INTERVAL * median;
  }
  sqlite3_free(scratch);
  return regular >= FEWEST_BURSTS - 1 && 2 * regular >= count;
}

// The height that recurring bursts reach, or 0 if they do not recur. It reorders the heights.
static double recurring_height(Task *task, Bursts *bursts, int64_t row_count) {
  if (bursts->count < FEWEST_BURSTS) return 0;
  if (come_regularly(task, bursts)) {
    sort_doubles(task, bursts->heights, bursts->count);
    return bursts->heights[bursts->count - FEWEST_BURSTS / 2];
  }
  if ((double)bursts->rows < BURST_SHARE * (double)row_count) return 0;
  return quantile_in_place(task, bursts->heights, bursts->count, 0.9);
}

void allow_for_bursts(Task *task, const Readings *readings, SeriesFences fences) {
  Series series = readings->series;
  Bursts bursts = {
      .heights = task_alloc(task, series.count, sizeof(double)),
      .starts = task_alloc(task, series.count, sizeof(double)),
  };
  if (task_tick(task, series.count)) {
    find_bursts(series, fences, least_rise(task, readings, fences, bursts.heights), &bursts);
  }
  double margin = BURST_HEADROOM * recurring_height(task, &bursts, series.count);
  if (margin > 0) {
    double idle = sampled_quantile(task, series.values, series.count, 0.1);
    for (int64_t i = 0; i < series.count; i++) {
      fences.low[i] = min_real(fences.low[i], idle);
      fences.high[i] = max_real(fences.high[i], fences.expected[i] + margin);
    }
  }
  sqlite3_free(bursts.heights);
  sqlite3_free(bursts.starts);
}
