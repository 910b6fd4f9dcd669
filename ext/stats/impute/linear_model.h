// The linear part of a column's model: a Gaussian of the features and the target on each scale.
// For a category, it predicts a score of the level.
#ifndef OUTLIER_STATS_IMPUTE_LINEAR_MODEL_H
#define OUTLIER_STATS_IMPUTE_LINEAR_MODEL_H

#include "stats/impute/features.h"
#include "stats/impute/gaussian.h"

typedef struct {
  Features features; // none if there is nothing to draw on
  Gaussian gaussians[SCALE_COUNT];
} LinearModel;

// A forest splits at random between the extremes, which suits a skewed column on this scale.
#define FOREST_SCALE SCALE_LOG

// Some rows as the model sees them.
typedef struct {
  FeatureRows observed; // the features with their gaps, on the FOREST_SCALE
  FeatureRows
      completed[SCALE_COUNT]; // the features with their gaps filled, and last the prediction
  Conditional (*conditionals)[SCALE_COUNT];
} LinearRows;

// Chooses features by all the `known` rows, which are in random order, and fits the first `count`.
// Returns those, each predicted by a fit without it; or none, if there is no feature.
INTERNAL LinearRows linear_model_fit(LinearModel *model, Task *task, const Variables *table,
                                     int target, RowValues known, int32_t count);

// The values of `rows` are not read.
INTERNAL LinearRows linear_model_predict(const LinearModel *model, Task *task, RowValues rows);

// The predictions alone, on one scale. Returns task_ok().
INTERNAL bool linear_model_estimate(const LinearModel *model, Task *task, RowValues rows,
                                    VariableScale scale, float *predictions);
INTERNAL void linear_rows_end(LinearRows *rows);

#endif
