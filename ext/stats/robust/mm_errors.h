// The standard errors of an MM estimate, by the sandwich formula of Croux, Dhaene and Hoorelbeke
// (2003). It allows for outliers, for skewed errors and unequal variances, and for the error of
// the estimated scale.
#ifndef OUTLIER_STATS_ROBUST_MM_ERRORS_H
#define OUTLIER_STATS_ROBUST_MM_ERRORS_H

#include "stats/robust/s_estimate.h"

// `coefficients` is the MM estimate that began at `start`. Fills the errors by place, in standard
// form, but with the intercept's taken at the source's origin. NaN where one is undefined.
INTERNAL void mm_standard_errors(RobustRows *rows, const StandardForm *form, const SEstimate *start,
                                 const double *coefficients, double *out);

#endif
