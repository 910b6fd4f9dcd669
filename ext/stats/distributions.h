// The few probability distributions that cutoffs and tests need.
#ifndef OUTLIER_STATS_DISTRIBUTIONS_H
#define OUTLIER_STATS_DISTRIBUTIONS_H

#include "base/host.h"

// `tests` times the two-sided p of Student's t, at most 1.
INTERNAL double bonferroni_p(double t, double degrees, double tests);

#endif
