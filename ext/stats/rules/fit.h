// A fit: a rule's fences together with the statistics that replace outliers.
#ifndef OUTLIER_STATS_RULES_FIT_H
#define OUTLIER_STATS_RULES_FIT_H

#include "stats/rules/rule.h"

// All doubles, NaN where undefined. Stored fits hold them in this order.
typedef struct {
  Fences fences;
  double k, n, missing, outliers, mean, sd, median, q1, q3, p05, p95, inlier_mean;
} Fit;

// The sample is not empty. fit_statistics() completes a fit that has its fences.
INTERNAL Fit fit_sample(const RuleSetting *setting, Sample *sample, int64_t missing);
INTERNAL void fit_statistics(Fit *fit, Sample *sample);

#endif
