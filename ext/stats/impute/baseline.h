// The linear part of a column's model: a Gaussian of the features and the target on each scale,
// and a blend of their two predictions. For a category, it predicts a score of the level.
#ifndef OUTLIER_STATS_IMPUTE_BASELINE_H
#define OUTLIER_STATS_IMPUTE_BASELINE_H

#include "stats/impute/blend.h"
#include "stats/impute/features.h"
#include "stats/impute/gaussian.h"

typedef struct {
  const Variable *target;
  Features features; // none if there is nothing to draw on
  Gaussian gaussians[SCALE_COUNT];
  Blend blend;
} Baseline;

// Some rows as the baseline sees them, in standard scores on the plain scale.
typedef struct {
  FeatureRows observed;  // the features with their gaps, and last the target as it was given
  FeatureRows completed; // the features with their gaps filled, and last the prediction
  float *gap_shares;     // the share of the target's variance that a row's gaps leave unexplained
} BaselineRows;

// Chooses features by all the `known` rows, which are in random order, and fits the first `count`.
// Returns those as baseline_predict() would, without gap shares; or none, if there is no feature.
INTERNAL BaselineRows baseline_fit(Baseline *baseline, Task *task, const Variables *table,
                                   const Variable *target, RowValues known, int32_t count);
INTERNAL void baseline_end(Baseline *baseline);

// `rows` holds the target for rows that were fitted, which are then left out, and NaN for others.
INTERNAL BaselineRows baseline_predict(const Baseline *baseline, Task *task, RowValues rows);
INTERNAL void baseline_rows_end(BaselineRows *rows);

#endif
