#include "stats/rules/fit.h"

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
