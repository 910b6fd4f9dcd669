// A fit: a rule's fences together with the statistics that replace outliers.
#ifndef OUTLIER_STATS_FIT_H
#define OUTLIER_STATS_FIT_H

#include "stats/rule.h"

// All doubles, NaN where undefined. Stored fits hold them in this order.
typedef struct {
  Fences fences;
  double k, n, missing, outliers, mean, sd, median, q1, q3, p05, p95, inlier_mean;
} Fit;

// The sample is not empty. fit_statistics() completes a fit that has its fences.
INTERNAL Fit fit_sample(const RuleSetting *setting, Sample *sample, int64_t missing);
INTERNAL void fit_statistics(Fit *fit, Sample *sample);

// Ways to replace a value. The order is that of how_name().
typedef enum {
  HOW_INLIER_MEAN,
  HOW_MEAN,
  HOW_MEDIAN,
  HOW_NULL,
  HOW_CLIP,
  HOW_CAP,
  HOW_PREVIOUS,
  HOW_LINEAR,
  HOW_NUMBER
} HowKind;

typedef struct {
  HowKind kind;
  double number; // for HOW_NUMBER
} How;

static inline bool how_needs_statistics(How how) {
  return how.kind <= HOW_MEDIAN || how.kind == HOW_CAP;
}

// NULL for HOW_NUMBER.
INTERNAL const char *how_name(HowKind kind);

// NaN where undefined, as for the kinds that a fit knows nothing of.
INTERNAL double fit_replacement(const Fit *fit, How how, Side side);

#endif
