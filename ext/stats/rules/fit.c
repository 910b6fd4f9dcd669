#include "stats/rules/fit.h"

#include "stats/rules/auto.h"

static void count_outliers(Fit *fit, Sample *sample) {
  int64_t inliers = sample_within(sample, fit->fences.low, fit->fences.high, &fit->inlier_mean);
  fit->n = (double)sample->count;
  fit->outliers = (double)(sample->count - inliers);
}

static void describe_values(Fit *fit, Sample *sample) {
  fit->p05 = sample_quantile(sample, 0.05);
  fit->q1 = sample_quantile(sample, 0.25);
  fit->median = sample_quantile(sample, 0.5);
  fit->q3 = sample_quantile(sample, 0.75);
  fit->p95 = sample_quantile(sample, 0.95);
  MeanSd moments = sample_mean_sd(sample);
  fit->mean = moments.mean;
  fit->sd = moments.sd;
}

static void describe_without_sentinels(Fit *fit, Sample *sample) {
  double *values = task_alloc(sample->task, sample->count, sizeof(double));
  if (!values) return;
  int64_t count = 0;
  const double *source = sample->frame ? frame_values(sample->frame) : sample->selection.values;
  int64_t rows = sample->frame ? frame_rows(sample->frame) : sample->count;
  for (int64_t i = 0; i < rows && task_tick(sample->task, 1); i++) {
    if (isfinite(source[i]) && !is_sentinel(fit, source[i])) values[count++] = source[i];
  }
  Sample rest;
  sample_of_array(&rest, sample->task, values, count);
  describe_values(fit, count > 0 ? &rest : sample);
  sqlite3_free(values);
}

void fit_statistics(Fit *fit, Sample *sample) {
  describe_values(fit, sample);
  count_outliers(fit, sample);
}

void fit_statistics_by_rule(Fit *fit, const Rule *rule, Sample *sample) {
  count_outliers(fit, sample);
  if (rule != auto_rule() || fit->outliers == 0) {
    describe_values(fit, sample);
    return;
  }
  describe_without_sentinels(fit, sample);
  if (side_is_outlier(fences_side(&fit->fences, fit->median))) fit->median = fit->fences.anchor_low;
}

Fit fit_sample(const RuleSetting *setting, Sample *sample, int64_t missing) {
  Fit fit = {rule_fences(setting, sample), setting->k, .missing = (double)missing};
  fit_statistics_by_rule(&fit, setting->rule, sample);
  return fit;
}
