// The variables of a regression, and the terms that they become in one group of rows.
//
// A numeric predictor is one term. A category is coded as R codes a factor: its first level is the
// reference level, and each other has an indicator, a term that is 1 in that level's rows and 0
// elsewhere. Terms are numbered by their place in a row (y, x1, ...), so place 0 has no term, and
// in an array of coefficients it holds the intercept.
#ifndef OUTLIER_STATS_REGRESSION_TERMS_H
#define OUTLIER_STATS_REGRESSION_TERMS_H

#include "stats/grouping.h"

// The most places in a row.
enum { MAX_PLACES = MAX_MODEL_COLUMNS + 1 };

// One of the two arrays is NULL.
typedef struct {
  const char *name;      // for messages
  const double *values;  // by row
  const int32_t *levels; // by row: the level's position in sorted order, or negative if missing
} Predictor;

typedef struct {
  const double *response;
  const double *weights; // NULL if all are 1; none is negative
  int predictor_count;
  Predictor predictors[MAX_MODEL_COLUMNS];
} RegressionVariables;

// A complete row has a level in each category, and finite numbers elsewhere.
static inline bool row_is_complete(const RegressionVariables *variables, int64_t row) {
  bool complete = fabs(variables->response[row]) <= DBL_MAX;
  if (variables->weights) complete &= variables->weights[row] <= DBL_MAX;
  for (int i = 0; i < variables->predictor_count; i++) {
    const Predictor *predictor = &variables->predictors[i];
    if (predictor->levels) {
      complete &= predictor->levels[row] >= 0;
    } else {
      complete &= fabs(predictor->values[row]) <= DBL_MAX;
    }
  }
  return complete;
}

static inline double regression_weight(const RegressionVariables *variables, int64_t row) {
  return variables->weights ? variables->weights[row] : 1;
}

typedef struct {
  int width;            // the number of terms, plus 1
  int32_t *first_place; // [predictor_count + 1]; a predictor's terms end where the next one's begin
  int32_t *level;       // [width]; each indicator's level, ascending within a category
} Terms;

// The number of `sorted` levels that are below `level`.
static inline int count_levels_below(const int32_t *sorted, int count, int32_t level) {
  int below = 0;
  for (int i = 0; i < count; i++) below += sorted[i] < level;
  return below;
}

// The place of the indicator that is 1 in a complete row of the group, or 0 for the reference.
static inline int indicator_place(const RegressionVariables *variables, Terms terms, int predictor,
                                  int64_t row) {
  int first = terms.first_place[predictor];
  int count = terms.first_place[predictor + 1] - first;
  int32_t level = variables->predictors[predictor].levels[row];
  if (count == 0 || level < terms.level[first]) return 0;
  return first + count_levels_below(terms.level + first, count, level);
}

// Writes out a complete row of the group as (y, x1, ...), in terms.width places.
INTERNAL void expand_row(const RegressionVariables *variables, Terms terms, int64_t row,
                         double *out);

// What a regression fits in one group. It serves one group after another, and must not be moved.
typedef struct {
  Task *task;
  const RegressionVariables *variables;
  Terms terms;        // of the levels that occur in the group's complete rows
  GroupRows rows;     // the complete rows whose weight is above zero
  double mean_weight; // of those rows

  int32_t first_place[MAX_PLACES], level[MAX_PLACES]; // the arrays of `terms`
  int32_t *row_list;
  int64_t row_capacity;
} RegressionData;

INTERNAL void regression_data_begin(RegressionData *data, Task *task,
                                    const RegressionVariables *variables);
INTERNAL void regression_data_end(RegressionData *data);

// Fails if the group has more than MAX_MODEL_COLUMNS terms. Returns task_ok().
INTERNAL bool regression_data_select(RegressionData *data, GroupRows group);

#endif
