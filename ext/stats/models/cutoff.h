// Default cutoffs, for scores whose distribution no theory gives.
#ifndef OUTLIER_STATS_MODELS_CUTOFF_H
#define OUTLIER_STATS_MODELS_CUTOFF_H

#include "stats/neighbors/points.h"

typedef struct {
  double q1, q3;
} Quartiles;

// Of the values that are finite. With none, and on failure, both are the largest double.
INTERNAL Quartiles quartiles_of(Task *task, const double *values, int64_t count);

// Tukey's far fence is upper_fence(quartiles, FAR_FENCE).
#define FAR_FENCE 3.0

static inline double upper_fence(Quartiles quartiles, double k) {
  return quartiles.q3 + k * (quartiles.q3 - quartiles.q1);
}

// The scores of a clean cloud have a long tail if it has few dimensions, or its columns are
// correlated, so no fence alone will do. This is the score that just 1% of the points with ordinary
// coordinates are above, kept between two bounds.
INTERNAL double cutoff_between(Task *task, const Points *points, const double *scores, double least,
                               double greatest);

// That cutoff for distances: between their far fence and a fence of their logarithms.
INTERNAL double distance_cutoff(Task *task, const Points *points, const double *scores);

#endif
