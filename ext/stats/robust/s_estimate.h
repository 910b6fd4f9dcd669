// The S-estimate of a regression: the coefficients whose residuals have the least M-scale.
// It withstands up to half of the rows being outliers, but is not efficient.
#ifndef OUTLIER_STATS_ROBUST_S_ESTIMATE_H
#define OUTLIER_STATS_ROBUST_S_ESTIMATE_H

#include "stats/robust/robust_rows.h"

// In standard form.
typedef struct {
  double scale;
  double coefficients[MAX_PLACES];
} SEstimate;

// `rows` holds all of data->rows. The search is random, and the same for the same seed.
// Returns task_ok().
INTERNAL bool s_estimate(RobustRows *rows, const RegressionData *data, const StandardForm *form,
                         int64_t seed, SEstimate *out);

#endif
