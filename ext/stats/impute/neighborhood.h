// What a row's neighbours say about its target. The nearest count for much the most, so that a row
// which all but repeats another takes after that one.
#ifndef OUTLIER_STATS_IMPUTE_NEIGHBORHOOD_H
#define OUTLIER_STATS_IMPUTE_NEIGHBORHOOD_H

#include "stats/impute/forest.h"

// The rows that a forest was grown on. Each array is for sqlite3_free().
typedef struct {
  FeatureRows observed; // their features, with gaps, and last their responses
  float *residuals;     // for a number: each response less its baseline
  int32_t *classes;     // for a category
} TrainingRows;

typedef struct {
  double response, residual;           // means
  double near_response, near_residual; // means weighted by nearness
  double residual_variance;
} Neighborhood;

// `row` holds features with their gaps. All zeros if there are no neighbours.
INTERNAL Neighborhood describe_neighbors(const TrainingRows *training, const Forest *forest,
                                         const float *row, const NeighborList *neighbors);

// Class 0 if there are no neighbours.
INTERNAL int32_t vote_of_neighbors(const TrainingRows *training, const Forest *forest,
                                   const float *row, const NeighborList *neighbors);

#endif
