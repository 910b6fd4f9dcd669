// The few probability distributions that cutoffs and tests need.
#ifndef OUTLIER_STATS_DISTRIBUTIONS_H
#define OUTLIER_STATS_DISTRIBUTIONS_H

#include "base/host.h"

// `tests` times the two-sided p of Student's t, at most 1.
INTERNAL double bonferroni_p(double t, double degrees, double tests);

// For at most a few hundred degrees of freedom, and short of the far upper tail.
INTERNAL double chi_square_share_below(double x, int degrees);
INTERNAL double chi_square_quantile(double share, int degrees);

#endif
