// A fit: a rule's fences together with the statistics that replace outliers.
#ifndef OUTLIER_STATS_RULES_FIT_H
#define OUTLIER_STATS_RULES_FIT_H

#include "stats/rules/rule.h"

// All doubles, NaN where undefined. Stored fits hold them in this order.
typedef struct {
  Fences fences;
  double k, n, missing, outliers, mean, sd, median, q1, q3, p05, p95, inlier_mean;
} Fit;

// In all of these the sample is not empty.
INTERNAL Fit fit_sample(const RuleSetting *setting, Sample *sample, int64_t missing);

// Completes a fit that has its fences from `rule`. Under `auto`, sentinels and any values
// beyond them count in `n` and `outliers` only, so that they drag no replacement.
INTERNAL void fit_statistics_by_rule(Fit *fit, const Rule *rule, Sample *sample);

#endif
