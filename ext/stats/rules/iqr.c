// The box plot rule: Q1 - k IQR and Q3 + k IQR.
#include "stats/rules/rule.h"

Fences iqr_fences(Sample *sample, double k) {
  double q1 = sample_quantile(sample, 0.25);
  return fences_of_box(q1, sample_quantile(sample, 0.75), k, k);
}
