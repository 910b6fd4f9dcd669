#include "stats/fit.h"

void fit_statistics(Fit *fit, Sample *sample) {
  fit->n = (double)sample->count;
  fit->p05 = sample_quantile(sample, 0.05);
  fit->q1 = sample_quantile(sample, 0.25);
  fit->median = sample_quantile(sample, 0.5);
  fit->q3 = sample_quantile(sample, 0.75);
  fit->p95 = sample_quantile(sample, 0.95);
  MeanSd moments = sample_mean_sd(sample);
  fit->mean = moments.mean;
  fit->sd = moments.sd;
  int64_t inliers = sample_within(sample, fit->fences.low, fit->fences.high, &fit->inlier_mean);
  fit->outliers = (double)(sample->count - inliers);
}

Fit fit_sample(const RuleSetting *setting, Sample *sample, int64_t missing) {
  Fit fit = {rule_fences(setting, sample), setting->k, .missing = (double)missing};
  fit_statistics(&fit, sample);
  return fit;
}

const char *how_name(HowKind kind) {
  static const char *const names[] = {"inlier_mean", "mean",     "median", "null", "clip",
                                      "cap",         "previous", "linear", NULL};
  return names[kind];
}

double fit_replacement(const Fit *fit, How how, Side side) {
  switch (how.kind) {
  case HOW_INLIER_MEAN:
    return fit->inlier_mean;
  case HOW_MEAN:
    return fit->mean;
  case HOW_MEDIAN:
    return fit->median;
  case HOW_CLIP:
    return side == SIDE_LOW ? fit->fences.low : fit->fences.high;
  case HOW_CAP:
    return side == SIDE_LOW ? fit->p05 : fit->p95;
  case HOW_NUMBER:
    return how.number;
  default:
    return NAN;
  }
}
