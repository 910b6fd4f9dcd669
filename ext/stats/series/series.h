// Readings over time, and the small tools that every step of their analysis uses.
#ifndef OUTLIER_STATS_SERIES_SERIES_H
#define OUTLIER_STATS_SERIES_SERIES_H

#include "base/hash.h"
#include "base/task.h"
#include "stats/extent.h"

enum { SECONDS_PER_HOUR = 3600, SECONDS_PER_DAY = 86400, SECONDS_PER_YEAR = 31557600 };

// A view of two arrays. Times are finite and ascending, and may repeat.
typedef struct {
  const double *times;
  const double *values; // NaN for a reading that is to be ignored
  int64_t count;
  double step;      // the usual time between readings; positive
  double long_step; // nine intervals in ten are no longer than this
  double second;    // the length of one second, if the times are a clock's
} Series;

static inline Series series_with_values(Series series, const double *values) {
  series.values = values;
  return series;
}

static inline Series series_slice(Series series, int64_t begin, int64_t end) {
  series.times += begin;
  series.values += begin;
  series.count = end - begin;
  return series;
}

// The middle rows, at most `count` of them.
static inline Series series_middle(Series series, int64_t count) {
  int64_t begin = max_int(0, (series.count - count) / 2);
  return series_slice(series, begin, min_int(series.count, begin + count));
}

static inline double series_span(Series series) {
  return series.count > 0 ? series.times[series.count - 1] - series.times[0] : 0;
}

// Rows further apart than this say nothing about each other.
static inline double long_gap(Series series) { return 36 * series.long_step; }

// The first row after `begin` that follows an interval longer than `gap`, or `count`.
static inline int64_t series_next_gap(Series series, int64_t begin, double gap) {
  int64_t row = begin + 1;
  while (row < series.count && series.times[row] - series.times[row - 1] <= gap) row++;
  return row;
}

// The first row after `begin` whose value is more than `change` from the one before, or `count`.
static inline int64_t series_next_jump(Series series, int64_t begin, double change) {
  int64_t row = begin + 1;
  while (row < series.count && fabs(series.values[row] - series.values[row - 1]) <= change) row++;
  return row;
}

// To sample at most `most` rows, cut them into runs of this many and take one from each.
static inline int64_t sampling_stride(int64_t count, int64_t most) { return count / most + 1; }

// The row to take from the run at `begin`. It varies, so as not to fall in step with a cycle.
static inline int64_t sampled_row(int64_t begin, int64_t stride, int64_t count) {
  if (stride == 1) return begin;
  return begin + (int64_t)(hash_mix((uint64_t)begin) % (uint64_t)min_int(stride, count - begin));
}

static inline double clamp_real(double x, double low, double high) {
  return min_real(max_real(x, low), high);
}

// Sums for the correlation of each error with the one before it. It starts zeroed.
typedef struct {
  double squares, products, previous;
} Persistence;

static inline void persistence_add(Persistence *sums, double error) {
  sums->squares += error * error;
  sums->products += error * sums->previous;
  sums->previous = error;
}

// Errors with a correlation of r are worth (1 - r) / (1 + r) as many independent ones.
static inline double independent_share(const Persistence *sums) {
  double correlation = sums->products > 0 ? sums->products / sums->squares : 0;
  return (1 - correlation) / (1 + correlation);
}

// Sets `step` and `long_step` from the times.
INTERNAL void series_measure_steps(Task *task, Series *series);

// The first row whose time is at least `time`, or `count`.
INTERNAL int64_t series_row_at(Series series, double time);

// The same, and quick if the answer is `guess` or a little after it.
static inline int64_t series_row_near(const Series *series, double time, int64_t guess) {
  enum { LONGEST_WALK = 4 };
  if (guess > 0 && series->times[guess - 1] >= time) return series_row_at(*series, time);
  for (int64_t row = guess; row < guess + LONGEST_WALK; row++) {
    if (row == series->count || series->times[row] >= time) return row;
  }
  return series_row_at(*series, time);
}

// The value on the line from the row before `row` to that row, at a time between theirs.
static inline double interpolate_before_row(const Series *series, int64_t row, double time) {
  double share = (time - series->times[row - 1]) / (series->times[row] - series->times[row - 1]);
  return series->values[row - 1] + share * (series->values[row] - series->values[row - 1]);
}

// The value on the line between the rows on either side of a time; beyond the ends, the nearest
// row's. There is a row. `hint` starts at 0, and speeds up calls whose times ascend.
static inline double series_interpolate(const Series *series, double time, int64_t *hint) {
  int64_t after = *hint = series_row_near(series, time, *hint);
  if (after == series->count) return series->values[after - 1];
  if (after == 0 || series->times[after] == time) return series->values[after];
  return interpolate_before_row(series, after, time);
}

// The mean value in each of `count` bins of one width, the first starting at `start`; NaN if empty.
INTERNAL void series_bin_means(Task *task, Series series, double start, double width, int64_t count,
                               double *means);

// The quantile of finite values, which it reorders; 0 if there are none.
INTERNAL double quantile_in_place(Task *task, double *values, int64_t count, double share);

// A quantile of the values, or of their sizes, ignoring all but the finite; 0 if there are none. A
// long array is sampled evenly.
INTERNAL double sampled_quantile(Task *task, const double *values, int64_t count, double share);
INTERNAL double sampled_size_quantile(Task *task, const double *values, int64_t count,
                                      double share);

// The range of the values without the lowest and the highest hundredth.
static inline double central_range(Task *task, const double *values, int64_t count) {
  return sampled_quantile(task, values, count, 0.99) - sampled_quantile(task, values, count, 0.01);
}

#endif
