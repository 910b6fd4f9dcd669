// Readings over time, and the small tools that every step of their analysis uses.
#ifndef OUTLIER_STATS_SERIES_SERIES_H
#define OUTLIER_STATS_SERIES_SERIES_H

#include "base/hash.h"
#include "base/task.h"
#include "stats/extent.h"
#include "text/calendar.h"

enum { WEEK = 7 * DAY, MEAN_YEAR = 31557600 }; // in seconds

// Times within this many steps of a regular grid are on it, as months of unequal length must be.
#define SAME_TIME_STEPS 0.15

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

static inline double series_span(Series series) {
  return series.count > 0 ? series.times[series.count - 1] - series.times[0] : 0;
}

// The first row after `begin` that follows an interval longer than `gap`, or `count`.
static inline int64_t series_next_gap(Series series, int64_t begin, double gap) {
  int64_t row = begin + 1;
  while (row < series.count && series.times[row] - series.times[row - 1] <= gap) row++;
  return row;
}

// The first row after `begin` that has another value, which is not NaN; or `count`.
static inline int64_t series_next_change(Series series, int64_t begin) {
  int64_t row = begin + 1;
  while (row < series.count &&
         (series.values[row] == series.values[begin] || isnan(series.values[row])))
    row++;
  return row;
}

// The nearest row before (direction -1) or after (1) `row` whose value is not NaN; -1 for none.
static inline int64_t series_neighbor(Series series, int64_t row, int direction) {
  for (row += direction; row >= 0 && row < series.count; row += direction) {
    if (!isnan(series.values[row])) return row;
  }
  return -1;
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

static inline double middle_of_three(double a, double b, double c) {
  return clamp_real(a, min_real(b, c), max_real(b, c));
}

// Sets `step` and `long_step` from the times.
INTERNAL void series_measure_steps(Task *task, Series *series);

// The first row whose time is at least `time`, or `count`.
INTERNAL int64_t series_row_at(Series series, double time);

// The row that lies so many readings on from `row`, or back; or else the end of the series.
INTERNAL int64_t series_skip(Series series, int64_t row, int64_t readings);

// The end of a part of that many readings. It takes in the rest, if that is under half as many.
INTERNAL int64_t series_end_of_part(Series series, int64_t begin, int64_t readings);

// The mean value in each of `count` bins of one width, the first starting at `start`; NaN if empty.
INTERNAL void series_bin_means(Task *task, Series series, double start, double width, int64_t count,
                               double *means);

// A quantile of the values, or of their sizes, ignoring all but the finite; 0 if there are none. A
// long array is sampled evenly.
INTERNAL double sampled_quantile(Task *task, const double *values, int64_t count, double share);
INTERNAL double sampled_size_quantile(Task *task, const double *values, int64_t count,
                                      double share);

// The standard deviation of errors about 0, from the median of their sizes. It ignores NaN.
INTERNAL double median_deviation(Task *task, const double *errors, int64_t count);

#endif
