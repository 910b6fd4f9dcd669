// What the methods that score by a squared Mahalanobis distance share. They differ only in how they
// are fitted.
#ifndef OUTLIER_STATS_MODELS_MAHALANOBIS_H
#define OUTLIER_STATS_MODELS_MAHALANOBIS_H

#include "stats/models/ellipsoid.h"
#include "stats/models/method.h"

typedef struct {
  Ellipsoid ellipsoid;
  int trimmed_rank; // the rank in which mcd left points out of the ellipsoid; 0 if it left none out
  double correction; // the covariance is the ellipsoid's times this
} Covariance;

// Makes the model's parameters, with an ellipsoid to be fitted. NULL on failure.
INTERNAL Covariance *begin_covariance(Task *task, Model *model);

INTERNAL double mahalanobis_cutoff(int rank);

// Sets the correction and the model's cutoff. They come from libm, so they are never stored.
INTERNAL void finish_covariance(Model *model);

// A covariance of only the nearest of n normal points is too small. These are the factors that make
// up for that, as in R's robustbase 0.99. Each is 1 for a rank of 0.

// The share of normal points that the reweighting step keeps.
#define MCD_KEPT_SHARE 0.975

// For the tightest `half` of the points.
INTERNAL double mcd_raw_correction(int64_t n, int64_t half, int rank);

// For the points that the reweighting step kept.
INTERNAL double mcd_reweighted_correction(int64_t n, int rank);

#endif
