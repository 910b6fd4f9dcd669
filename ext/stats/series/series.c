#include "stats/series/series.h"

#include "stats/order/selection.h"

enum { QUANTILE_SAMPLE = 4096 };

double quantile_in_place(Task *task, double *values, int64_t count, double share) {
  if (count == 0) return 0;
  for (int64_t i = 0; i < count; i++) assert(isfinite(values[i]));
  Selection selection;
  selection_begin(&selection, task, values, count);
  double position = share * (double)(count - 1);
  int64_t rank = (int64_t)position;
  double below = selection_at(&selection, rank);
  if (position == (double)rank) return below;
  return below + (position - (double)rank) * (selection_at(&selection, rank + 1) - below);
}

static double quantile_of_sample(Task *task, const double *values, int64_t count, double share,
                                 bool of_sizes) {
  double *sample = task_alloc(task, min_int(count, QUANTILE_SAMPLE), sizeof *sample);
  if (!sample) return 0;
  int64_t taken = 0;
  int64_t stride = sampling_stride(count, QUANTILE_SAMPLE);
  for (int64_t begin = 0; begin < count; begin += stride) {
    double value = values[sampled_row(begin, stride, count)];
    if (isfinite(value)) sample[taken++] = of_sizes ? fabs(value) : value;
  }
  double quantile = quantile_in_place(task, sample, taken, share);
  sqlite3_free(sample);
  return quantile;
}

double sampled_quantile(Task *task, const double *values, int64_t count, double share) {
  return quantile_of_sample(task, values, count, share, false);
}

double sampled_size_quantile(Task *task, const double *values, int64_t count, double share) {
  return quantile_of_sample(task, values, count, share, true);
}

// The mean of the intervals near the median, so that calendar months give a twelfth of a year.
static double mean_interval_near(const double *intervals, int64_t count, double median) {
  double excess = 0;
  int64_t near = 0;
  for (int64_t i = 0; i < count; i++) {
    if (fabs(intervals[i] - median) > median / 4) continue;
    excess += intervals[i] - median;
    near++;
  }
  return near > 0 ? median + excess / (double)near : median;
}

void series_measure_steps(Task *task, Series *series) {
  series->step = series->long_step = 1;
  double *intervals = task_alloc(task, series->count, sizeof *intervals);
  if (!intervals) return;
  int64_t count = 0;
  for (int64_t i = 1; i < series->count; i++) {
    double interval = series->times[i] - series->times[i - 1];
    if (interval > 0) intervals[count++] = interval;
  }
  double median = sampled_quantile(task, intervals, count, 0.5);
  if (median > 0) {
    series->step = mean_interval_near(intervals, count, median);
    series->long_step = max_real(series->step, sampled_quantile(task, intervals, count, 0.9));
  }
  sqlite3_free(intervals);
}

int64_t series_row_at(Series series, double time) {
  int64_t low = 0, high = series.count;
  while (low < high) {
    int64_t middle = low + (high - low) / 2;
    if (series.times[middle] < time) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

void series_bin_means(Task *task, Series series, double start, double width, int64_t count,
                      double *means) {
  int64_t row = series_row_at(series, start);
  for (int64_t bin = 0; bin < count; bin++) {
    double end = start + (double)(bin + 1) * width;
    double sum = 0;
    int64_t first = row;
    for (; row < series.count && series.times[row] < end; row++) sum += series.values[row];
    means[bin] = row > first ? sum / (double)(row - first) : NAN;
    task_tick(task, row - first);
  }
}
