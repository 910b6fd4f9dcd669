// The result of outlier_scores, which scores.c computes and score_reasons.c explains.
#ifndef OUTLIER_TABLES_ROW_SCORES_H
#define OUTLIER_TABLES_ROW_SCORES_H

#include "store/model_fit.h"
#include "tables/listing.h"

// Found for a group at a time, when one of its rows is first asked for them. Starts zeroed.
typedef struct {
  uint8_t *top_columns; // by row
  double *expected;     // by row
  struct FoundReasons {
    bool columns, expected_of_unusual, expected_of_usual;
  } * found; // by group
} LazyReasons;

typedef struct {
  Listing listing;
  const double *columns[MAX_MODEL_COLUMNS];
  ModelFit *stored; // from using_fit, or NULL
  int64_t seed;

  // By row. The others are set only where the score is not NaN.
  double *scores;
  int32_t *clusters;
  bool *is_outlier;
  bool *is_unusual; // an outlier at the method's own cutoff, or the worst row of its group

  double *cutoffs; // by group
  LazyReasons reasons;
  KeptMemory memory; // holds all of these
} RowScores;

// The rows of a group that have a finite value in every column, listed in `out`.
INTERNAL CompleteRows complete_rows(Task *task, const RowScores *result, int32_t group,
                                    int32_t *out);

INTERNAL ColumnGetter get_top_column, get_top_value, get_top_expected;

#endif
