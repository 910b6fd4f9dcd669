#include "stats/impute/error_scale.h"

#include "stats/distributions.h"
#include "stats/order/sample.h"

// However exact a relation is, an error under a few times this is too small to matter.
#define NEGLIGIBLE_SD 0.1

// A few neighbours may agree by chance, so every spread includes a share of the median one, and
// a constant.
#define SHARED_SPREAD 0.5
#define LEAST_SPREAD 0.02

// The share of cells that may be wrong without inflating the scale.
#define TRIMMED_SHARE 0.07

// Errors whose tail is r times as long as a normal one have their scale widened by r to this power,
// for r up to the limit.
#define TAIL_POWER 0.5
#define TAIL_RATIO_LIMIT 3.0

// The median size of a standard normal value.
#define NORMAL_MEDIAN_SIZE 0.6745

// A scale from n errors is uncertain, and is widened by the factor 1 + (this / n)^2.
#define FEW_ERRORS 6.0

static double median_in_place(Task *task, double *values, int32_t count) {
  Sample sample;
  sample_of_array(&sample, task, values, count);
  return sample_quantile(&sample, 0.5);
}

// The median step between distinct values. Overwrites them.
static double usual_step(Task *task, double *values, int32_t count) {
  sort_doubles(task, values, count);
  int32_t steps = 0;
  for (int32_t i = 1; i < count; i++) {
    double step = values[i] - values[i - 1];
    if (step > 0) values[steps++] = step;
  }
  return steps > 0 ? median_in_place(task, values, steps) : 0;
}

// The standard deviation of normal errors whose sizes would reach as far as these.
static double sd_of_sizes(Task *task, double *sizes, int32_t count) {
  Sample sample;
  sample_of_array(&sample, task, sizes, count);
  int32_t kept = count - (int32_t)ceil(TRIMMED_SHARE * count);
  double normal_size = sqrt(chi_square_quantile(kept / (count + 1.0), 1));
  double by_tail = sample_at(&sample, kept - 1) / normal_size;
  double by_median = sample_quantile(&sample, 0.5) / NORMAL_MEDIAN_SIZE;
  if (by_tail <= by_median) return by_median;
  return by_tail * pow(min_real(by_tail / by_median, TAIL_RATIO_LIMIT), TAIL_POWER);
}

ErrorScale error_scale_fit(Task *task, double *values, double *errors, double *spreads,
                           int32_t count) {
  assert(count >= 2);
  double rounding_sd = usual_step(task, values, count) / sqrt(12);
  memcpy(values, spreads, sizeof(double) * count);
  double shared_spread = SHARED_SPREAD * median_in_place(task, values, count);
  ErrorScale scale = {.factor = 1, .least_spread = shared_spread + LEAST_SPREAD};
  for (int32_t i = 0; i < count; i++) errors[i] = fabs(errors[i]) / error_sd(&scale, spreads[i]);
  double fewness = FEW_ERRORS / count;
  scale.factor = sd_of_sizes(task, errors, count) * (1 + fewness * fewness);
  scale.least_sd = max_real(NEGLIGIBLE_SD, rounding_sd);
  return scale;
}
