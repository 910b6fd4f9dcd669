// What a row's neighbours say about its target. The nearest count for much the most, so that a row
// which all but repeats another takes after that one.
#ifndef OUTLIER_STATS_IMPUTE_NEIGHBORHOOD_H
#define OUTLIER_STATS_IMPUTE_NEIGHBORHOOD_H

#include "stats/impute/forest.h"
#include "stats/impute/variable.h"

// A number on each scale: its standard score, and then that less its linear prediction.
enum { RESPONSE = 0, RESIDUAL = SCALE_COUNT, OUTCOME_PARTS = 2 * SCALE_COUNT };
typedef struct {
  float parts[OUTCOME_PARTS];
} Outcome;

// The rows that a forest was grown on. Each array is for sqlite3_free().
typedef struct {
  FeatureRows observed; // their features, with gaps
  double *values;       // their targets, as the column has them
  Outcome *outcomes;    // for a number
} TrainingRows;

typedef struct {
  Outcome mean, variance;
  Outcome near_mean; // weighted by nearness
} Neighborhood;

// `row` holds features with their gaps. All zeros if there are no neighbours.
INTERNAL Neighborhood describe_neighbors(const TrainingRows *training, const Forest *forest,
                                         const float *row, const NeighborList *neighbors);

// NaN if there are no neighbours.
INTERNAL double vote_of_neighbors(const TrainingRows *training, const Forest *forest,
                                  const float *row, const NeighborList *neighbors);

#endif
