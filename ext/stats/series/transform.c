#include "stats/series/transform.h"

#include "stats/series/cycle.h"
#include "stats/series/level.h"

enum { TRANSFORM_ROWS = 4096 };

// The share of values that may be negative, or under a logarithm zero, and be taken for outliers.
#define STRAY_SHARE 0.03

// The log-likelihood by which a transformation must beat the one before it.
#define LEAST_GAIN 3

// Errors are taken to follow a t distribution, and none to lie more than so many scales out, so
// that outliers have little say.
#define T_DEGREES 4
#define LARGEST_SCORE 5
enum { SCALE_ROUNDS = 4 };

// The errors of a quick model: each row less its cycle, against the line between its neighbours.
// `errors` comes in zeroed.
static void quick_errors(Task *task, Series series, const Cycles *cycles, double *errors,
                         double *scratch) {
  if (cycles->count > 0) {
    double period = cycles->periods[0];
    remove_trend(task, series, period, scratch);
    estimate_cycle(task, series_with_values(series, scratch), period, MEAN_OF_OTHERS, errors);
  }
  double *rest = scratch;
  for (int64_t i = 0; i < series.count; i++) {
    rest[i] = series.values[i] - (isnan(errors[i]) ? 0 : errors[i]);
  }
  for (int64_t i = 1; i + 1 < series.count; i++) {
    double span = series.times[i + 1] - series.times[i - 1];
    double share = span > 0 ? (series.times[i] - series.times[i - 1]) / span : 0.5;
    errors[i] = rest[i] - (rest[i - 1] + share * (rest[i + 1] - rest[i - 1]));
  }
}

// The log-likelihood of errors under Student's t, at its best scale, but for a constant.
static double student_log_likelihood(Task *task, const double *errors, int64_t count) {
  double scale = sampled_size_quantile(task, errors, count, 0.75);
  if (scale == 0) return INFINITY;
  double variance = scale * scale;
  for (int round = 0; round < SCALE_ROUNDS; round++) {
    double sum = 0;
    for (int64_t i = 0; i < count; i++) {
      double square = errors[i] * errors[i];
      sum += square * (T_DEGREES + 1) / (T_DEGREES + square / variance);
    }
    variance = sum / (double)count;
  }
  double sum = 0;
  for (int64_t i = 0; i < count; i++) {
    double square = min_real(errors[i] * errors[i] / variance, LARGEST_SCORE * LARGEST_SCORE);
    sum += log(1 + square / T_DEGREES);
  }
  return -((T_DEGREES + 1) * sum + (double)count * log(variance)) / 2;
}

// Of the rows but the first and last: that of their errors, plus the log of the Jacobian.
static double log_likelihood(Task *task, Series series, const Cycles *cycles, Transform transform) {
  int64_t count = series.count;
  double *memory = task_alloc_zeroed(task, 3 * count, sizeof *memory);
  if (!memory) return 0;
  double *transformed = memory, *errors = memory + count;
  for (int64_t i = 0; i < count; i++) {
    transformed[i] = transform_value(transform, series.values[i]);
  }
  quick_errors(task, series_with_values(series, transformed), cycles, errors, memory + 2 * count);
  double likelihood = student_log_likelihood(task, errors + 1, count - 2);
  for (int64_t i = 1; i + 1 < count; i++) {
    likelihood += log(transform_slope(transform, series.values[i]));
  }
  sqlite3_free(memory);
  return likelihood;
}

static double low_positive_value(Task *task, Series series) {
  double *positive = task_alloc(task, series.count, sizeof *positive);
  if (!positive) return 0;
  int64_t count = 0;
  for (int64_t i = 0; i < series.count; i++) {
    if (series.values[i] > 0) positive[count++] = series.values[i];
  }
  double low = sampled_quantile(task, positive, count, STRAY_SHARE);
  sqlite3_free(positive);
  return low;
}

Transform choose_transform(Task *task, Series series, const Cycles *cycles) {
  Transform best = {POWER_ONE, 1};
  double lowest = sampled_quantile(task, series.values, series.count, STRAY_SHARE);
  double knee = low_positive_value(task, series);
  if (lowest < 0 || knee < 1 / LARGEST_READING) return best;
  Series excerpt = series_middle(series, TRANSFORM_ROWS);
  double to_beat = log_likelihood(task, excerpt, cycles, best) + LEAST_GAIN;
  Power last = lowest > 0 ? POWER_ZERO : POWER_HALF;
  for (Power power = POWER_HALF; power <= last; power++) {
    Transform transform = {power, knee};
    double likelihood = log_likelihood(task, excerpt, cycles, transform);
    if (likelihood <= to_beat) continue;
    to_beat = likelihood;
    best = transform;
  }
  return best;
}
