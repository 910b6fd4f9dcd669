// The mean and covariance of some points, and distances by them. It is a regression on the points
// without a response: a squared Mahalanobis distance is (n - 1) (leverage - 1/n).
#ifndef OUTLIER_STATS_MODELS_ELLIPSOID_H
#define OUTLIER_STATS_MODELS_ELLIPSOID_H

#include "stats/neighbors/points.h"
#include "stats/regression/ols_columns.h"

typedef struct {
  OlsColumns fitter;
  OlsModel model;
} Ellipsoid;

INTERNAL void ellipsoid_begin(Ellipsoid *ellipsoid, Task *task, const Points *points);
INTERNAL void ellipsoid_end(Ellipsoid *ellipsoid);

// Returns the rank of the covariance; below 0 on failure.
INTERNAL int ellipsoid_fit(Ellipsoid *ellipsoid, GroupRows rows);

// The log of the covariance's determinant, over the columns that the fit kept.
INTERNAL double ellipsoid_size(const Ellipsoid *ellipsoid);

// Squared, one for each of `rows`.
INTERNAL void ellipsoid_distances(const Ellipsoid *ellipsoid, GroupRows rows, double *out);

// What 99.9% of the squared distances of normal points stay within.
INTERNAL double ellipsoid_threshold(int rank);

#endif
