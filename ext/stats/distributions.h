// The few probability distributions that cutoffs and tests need.
#ifndef OUTLIER_STATS_DISTRIBUTIONS_H
#define OUTLIER_STATS_DISTRIBUTIONS_H

#include "base/host.h"

// The two-sided p of Student's t: P(|T| > |t|).
INTERNAL double student_p(double t, double degrees);

// The t > 0 whose two-sided p is `p`. For a p that is not tiny, as in a confidence interval.
INTERNAL double student_critical_value(double p, double degrees);

// The two-sided p of Student's t, multiplied by the number of tests, and at most 1.
INTERNAL double bonferroni_p(double t, double degrees, double tests);

// P(F > f), for Fisher's F. Its time grows with the numerator's degrees.
INTERNAL double fisher_p(double f, int numerator_degrees, double denominator_degrees);

// The chi-square distribution function and its inverse. They are accurate for up to a few hundred
// degrees of freedom, but not in the far upper tail.
INTERNAL double chi_square_share_below(double x, int degrees);
INTERNAL double chi_square_quantile(double share, int degrees);

#endif
