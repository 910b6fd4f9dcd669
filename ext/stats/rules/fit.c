#include "stats/rules/fit.h"

#include "stats/rules/auto.h"

static void count_outliers(Fit *fit, Sample *sample) {
  int64_t inliers = sample_within(sample, fit->fences.low, fit->fences.high, &fit->inlier_mean);
  fit->n = (double)sample->count;
  fit->outliers = (double)(sample->count - inliers);
}

static double quantile_of_ranks(Sample *sample, Span ranks, double p) {
  double position = 1 + (double)(span_size(ranks) - 1) * p;
  return sample_at_position(sample, (double)ranks.begin + position);
}

// `ranks` are those of the values from `low` to `high`.
static void describe_values(Fit *fit, Sample *sample, Span ranks, double low, double high) {
  fit->p05 = quantile_of_ranks(sample, ranks, 0.05);
  fit->q1 = quantile_of_ranks(sample, ranks, 0.25);
  fit->median = quantile_of_ranks(sample, ranks, 0.5);
  fit->q3 = quantile_of_ranks(sample, ranks, 0.75);
  fit->p95 = quantile_of_ranks(sample, ranks, 0.95);
  MeanSd moments = sample_mean_sd_between(sample, low, high);
  fit->mean = moments.mean;
  fit->sd = moments.sd;
}

static void describe_all(Fit *fit, Sample *sample) {
  describe_values(fit, sample, (Span){0, sample->count}, -DBL_MAX, DBL_MAX);
}

// The bound that leaves out one side's nearest sentinel, and all beyond it.
static double bound_before_sentinels(const Fit *fit, Sample *sample, double sign) {
  double sentinel = next_sentinel(fit, sample, sign, sign > 0 ? fit->fences.high : fit->fences.low);
  return isnan(sentinel) ? sign * DBL_MAX : nextafter(sentinel, -sign * INFINITY);
}

static void describe_without_sentinels(Fit *fit, Sample *sample) {
  double low = bound_before_sentinels(fit, sample, -1);
  double high = bound_before_sentinels(fit, sample, 1);
  Span ranks = sample_ranks_between(sample, low, high);
  if (span_size(ranks) > 0) {
    describe_values(fit, sample, ranks, low, high);
  } else {
    describe_all(fit, sample); // a user's own bounds have left nothing else
  }
  // The median is the default replacement, so it must not be an outlier itself.
  if (side_is_outlier(fences_side(&fit->fences, fit->median))) fit->median = fit->fences.anchor_low;
}

void fit_statistics_by_rule(Fit *fit, const Rule *rule, Sample *sample) {
  count_outliers(fit, sample);
  if (rule == auto_rule() && fit->outliers > 0) {
    describe_without_sentinels(fit, sample);
  } else {
    describe_all(fit, sample);
  }
}

Fit fit_sample(const RuleSetting *setting, Sample *sample, int64_t missing) {
  Fit fit = {.fences = rule_fences(setting, sample), .k = setting->k, .missing = (double)missing};
  fit_statistics_by_rule(&fit, setting->rule, sample);
  return fit;
}
