// Why a row scored as it did: the column most to blame, and the value that the rest of the row
// suggests there.
#ifndef OUTLIER_STATS_MODELS_REASONS_H
#define OUTLIER_STATS_MODELS_REASONS_H

#include "stats/models/inlier_summary.h"

// The rows of one group. Every array below is indexed as their columns are.
typedef struct {
  CompleteRows data;
  const bool *is_unusual; // the other rows show what is usual
  int64_t seed;

  // The stored model that judged the rows, which also shows what is usual; NULL if they were judged
  // among themselves.
  const Model *stored;
  const InlierSummary *stored_inliers;
} ScoredRows;

// Both are false on failure.
INTERNAL bool find_top_columns(Task *task, const ScoredRows *scored, uint8_t *top_columns);

// For the unusual rows, or else for the others.
INTERNAL bool find_top_expected(Task *task, const ScoredRows *scored, const uint8_t *top_columns,
                                bool of_unusual, double *expected);

#endif
