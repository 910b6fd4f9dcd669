// The series is averaged into bins, from one step wide to ever wider, so that a cycle of any length
// shows at a short lag in one of them. Changes are correlated, as values would show only the trend.
#include "stats/series/autocorrelation.h"

#include "stats/linear/matrix.h"

enum { MOST_BINS = 2048, LONGEST_LAG = 64, BIN_GROWTH = 4, FEWEST_BINS = 12 };

// A peak is worth trying if it is this many standard errors high.
#define PEAK_STANDARD_ERRORS 2.5

// The first peak that reaches this share of the highest is the cycle; later ones are its multiples.
#define FUNDAMENTAL_SHARE 0.7

typedef struct {
  double *changes; // from each bin to the next, centred and clipped; 0 where unknown
  int64_t count;
  int64_t known;
  double sum_of_squares;
} BinChanges;

// Turns the means of count + 1 bins into changes, in place.
static BinChanges changes_of_bins(Task *task, double *means, int64_t count) {
  BinChanges bins = {.changes = means, .count = count};
  for (int64_t i = 0; i < count; i++) means[i] = means[i + 1] - means[i];
  double limit = sampled_size_quantile(task, means, count, 0.9);
  double sum = 0;
  for (int64_t i = 0; i < count; i++) {
    if (isnan(means[i])) continue;
    if (limit > 0) means[i] = clamp_real(means[i], -limit, limit);
    sum += means[i];
    bins.known++;
  }
  for (int64_t i = 0; i < count; i++) {
    means[i] = isnan(means[i]) ? 0 : means[i] - sum / (double)bins.known;
    bins.sum_of_squares += means[i] * means[i];
  }
  return bins;
}

static double correlation_at_lag(const BinChanges *bins, int64_t lag) {
  double sum = dot_product(bins->changes, bins->changes + lag, (int)(bins->count - lag));
  return sum / bins->sum_of_squares * (double)bins->count / (double)(bins->count - lag);
}

// The lag of the cycle, or 0. A peak counts only once the correlation has been negative.
static int64_t fundamental_lag(const BinChanges *bins) {
  int64_t longest = min_int(LONGEST_LAG, (bins->count + 1) * 2 / 5);
  double correlations[LONGEST_LAG + 2], heights[LONGEST_LAG + 1] = {0};
  for (int64_t lag = 1; lag <= longest + 1; lag++) {
    correlations[lag] = correlation_at_lag(bins, lag);
  }
  double highest = 0;
  bool dipped = false;
  for (int64_t lag = 2; lag <= longest; lag++) {
    dipped |= correlations[lag - 1] < 0;
    bool is_peak = correlations[lag] > max_real(correlations[lag - 1], correlations[lag + 1]);
    if (dipped && is_peak) heights[lag] = correlations[lag];
    highest = max_real(highest, heights[lag]);
  }
  if (highest * sqrt((double)bins->known) < PEAK_STANDARD_ERRORS) return 0;
  int64_t lag = 2;
  while (heights[lag] < FUNDAMENTAL_SHARE * highest) lag++;
  return lag;
}

// The highest correlation within `reach` of a lag, placed between bins by a parabola.
static double peak_near(const BinChanges *bins, int64_t lag, int64_t reach) {
  int64_t best = lag;
  double top = -INFINITY;
  for (int64_t tried = lag - reach; tried <= lag + reach; tried++) {
    double correlation = correlation_at_lag(bins, tried);
    if (correlation <= top) continue;
    top = correlation;
    best = tried;
  }
  double left = correlation_at_lag(bins, best - 1), right = correlation_at_lag(bins, best + 1);
  double curvature = left - 2 * top + right;
  double offset = curvature < 0 ? (left - right) / (2 * curvature) : 0;
  return (double)best + clamp_real(offset, -0.5, 0.5);
}

// The period in steps. The peak at m periods places it m times as precisely as the first does.
static double refined_period(const BinChanges *bins, int64_t lag, double steps_per_bin) {
  double period = peak_near(bins, lag, 0);
  double multiple = 1;
  int64_t reach = lag / 4;
  while (2 * multiple * period < (double)bins->count / 2) {
    multiple *= 2;
    period = peak_near(bins, llround(multiple * period), reach) / multiple;
  }
  double steps = period * steps_per_bin;
  double precision = max_real(0.5, period / 24) * steps_per_bin / multiple;
  return fabs(steps - round(steps)) <= precision ? round(steps) : steps;
}

int autocorrelation_peaks(Task *task, Series series, double *periods, int room) {
  double means[MOST_BINS + 1];
  int found = 0;
  for (int64_t steps = 1; steps < series.count && found < room; steps *= BIN_GROWTH) {
    double width = (double)steps * series.step;
    double count = min_real(MOST_BINS, round(series_span(series) / width));
    if (count < FEWEST_BINS || !task_tick(task, (int64_t)count * LONGEST_LAG)) break;
    double centred = series.times[series.count / 2] - floor(count / 2) * width;
    double start = max_real(series.times[0], centred) - series.step / 2;
    series_bin_means(task, series, start, width, (int64_t)count + 1, means);
    BinChanges bins = changes_of_bins(task, means, (int64_t)count);
    int64_t lag = bins.sum_of_squares > 0 ? fundamental_lag(&bins) : 0;
    if (lag > 0) periods[found++] = refined_period(&bins, lag, (double)steps) * series.step;
  }
  return found;
}
