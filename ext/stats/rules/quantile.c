// The quantiles k and 1 - k.
#include "stats/rules/rule.h"

Fences quantile_fences(Sample *sample, double k) {
  double low = sample_quantile(sample, k);
  return fences_of_box(low, sample_quantile(sample, 1 - k), 0, 0);
}
