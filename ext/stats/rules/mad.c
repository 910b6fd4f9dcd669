// The median, give or take k MADs, scaled as in R to estimate a normal standard deviation.
#include "stats/rules/rule.h"

Fences mad_fences(Sample *sample, double k) {
  double median = sample_quantile(sample, 0.5);
  return fences_about(median, SD_PER_MAD * sample_mad(sample, median), k);
}
