#include "stats/series/series.h"

#include "stats/order/sample.h"

enum { QUANTILE_SAMPLE = 1024 };

static double quantile_of_sample(Task *task, const double *values, int64_t count, double share,
                                 bool of_sizes) {
  double sample[QUANTILE_SAMPLE];
  int64_t taken = 0;
  int64_t stride = sampling_stride(count, QUANTILE_SAMPLE);
  for (int64_t begin = 0; begin < count; begin += stride) {
    double value = values[sampled_row(begin, stride, count)];
    if (isfinite(value)) sample[taken++] = of_sizes ? fabs(value) : value;
  }
  return taken > 0 ? array_quantile(task, sample, taken, share) : 0;
}

double sampled_quantile(Task *task, const double *values, int64_t count, double share) {
  return quantile_of_sample(task, values, count, share, false);
}

double sampled_size_quantile(Task *task, const double *values, int64_t count, double share) {
  return quantile_of_sample(task, values, count, share, true);
}

double median_deviation(Task *task, const double *errors, int64_t count) {
  return SD_PER_MAD * sampled_size_quantile(task, errors, count, 0.5);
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
  ArenaMark mark = arena_mark(task);
  double *intervals = arena_alloc(task, series->count, sizeof *intervals);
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
  arena_release(task, mark);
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

int64_t series_skip(Series series, int64_t row, int64_t readings) {
  while (readings > 0 && row < series.count) readings -= !isnan(series.values[row++]);
  while (readings < 0 && row > 0) readings += !isnan(series.values[--row]);
  return row;
}

int64_t series_end_of_part(Series series, int64_t begin, int64_t readings) {
  int64_t end = series_skip(series, begin, readings);
  return series_skip(series, end, readings / 2) == series.count ? series.count : end;
}

void series_bin_means(Task *task, Series series, double start, double width, int64_t count,
                      double *means) {
  int64_t row = series_row_at(series, start);
  for (int64_t bin = 0; bin < count; bin++) {
    double end = start + (double)(bin + 1) * width;
    double sum = 0;
    int64_t known = 0;
    for (; row < series.count && series.times[row] < end; row++) {
      if (isnan(series.values[row])) continue;
      sum += series.values[row];
      known++;
    }
    means[bin] = known > 0 ? sum / (double)known : NAN;
    task_tick(task, known);
  }
}
