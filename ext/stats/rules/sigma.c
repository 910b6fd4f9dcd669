// The mean, give or take k sample standard deviations.
#include "stats/rules/rule.h"

Fences sigma_fences(Sample *sample, double k) {
  MeanSd moments = sample_mean_sd(sample);
  return fences_about(moments.mean, moments.sd, k);
}
