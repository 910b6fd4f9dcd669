// A covariance of only the nearest of n normal points is too small. These are the factors that make
// up for that, as in R's robustbase 0.99. Each is 1 for a rank of 0.
#ifndef OUTLIER_STATS_MODELS_MCD_CORRECTION_H
#define OUTLIER_STATS_MODELS_MCD_CORRECTION_H

#include "base/host.h"

// The share of normal points that the reweighting step keeps.
#define MCD_KEPT_SHARE 0.975

// For the tightest `half` of the points.
INTERNAL double mcd_raw_correction(int64_t n, int64_t half, int rank);

// For the points that the reweighting step kept.
INTERNAL double mcd_reweighted_correction(int64_t n, int rank);

#endif
