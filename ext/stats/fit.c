#include "stats/fit.h"

Fit fit_sample(const RuleSetting *setting, Sample *sample, int64_t missing) {
  Fit fit = {.k = setting->k, .n = (double)sample->count, .missing = (double)missing};
  fit.fences = rule_fences(setting, sample);
  double *quantiles[] = {&fit.p05, &fit.q1, &fit.median, &fit.q3, &fit.p95};
  static const double levels[] = {0.05, 0.25, 0.5, 0.75, 0.95};
  for (int i = 0; i < COUNT_OF(levels); i++) *quantiles[i] = sample_quantile(sample, levels[i]);
  MeanSd moments = sample_mean_sd(sample);
  fit.mean = moments.mean;
  fit.sd = moments.sd;
  fit.outliers =
      fit.n - (double)sample_within(sample, fit.fences.low, fit.fences.high, &fit.inlier_mean);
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
