// The median, give or take k MADs, scaled as in R to estimate a normal standard deviation.
#include "stats/rules/rule.h"

#define MAD_TO_SIGMA_AS_IN_R 1.4826

Fences mad_fences(Sample *sample, double k) {
  double median = sample_quantile(sample, 0.5);
  return fences_about(median, MAD_TO_SIGMA_AS_IN_R * sample_mad(sample, median), k);
}
