// The design matrix of some rows, with the response, and its weighted least-squares fit.
// The numeric columns are read where they lie, and the indicators are held by stratum.
#ifndef OUTLIER_STATS_REGRESSION_DESIGN_H
#define OUTLIER_STATS_REGRESSION_DESIGN_H

#include "stats/regression/ols.h"
#include "stats/regression/terms.h"

// A stratum is the rows that have the same level in every category, and so the same indicators.
// Holding the indicators once for each stratum spares a regression a column for each level.
//
// Starts zeroed. Without a category there are no strata.
typedef struct {
  int category_count;
  int32_t count;
  int32_t *stratum_of; // by position in the rows
  uint8_t *places;     // [count][category_count]: each category's indicator_place()
  int64_t row_capacity, place_capacity;
} Strata;

// Replaces the strata with those of some complete rows. Returns task_ok().
INTERNAL bool strata_find(Strata *strata, const RegressionData *data, GroupRows rows);
INTERNAL void strata_end(Strata *strata);

static inline uint8_t *stratum_places(const Strata *strata, int32_t stratum) {
  return strata->places + (ptrdiff_t)stratum * strata->category_count;
}

typedef struct {
  const double *values; // by row
  int place;
  double scale; // a power of 2 that keeps the squares of the values in range
} NumericColumn;

// Starts zeroed, and serves one set of rows after another.
typedef struct {
  Task *task;
  int width;
  GroupRows rows;
  int numeric_count;
  NumericColumn numeric[MAX_PLACES]; // the response, then the numeric predictors
  Strata strata;

  // The results of design_matrix_factor() and design_matrix_solve().
  Factor factor;
  OlsModel model;

  double *block;
  Factor within;           // of the numeric columns' deviations from their stratum's means
  double *stratum_weights; // [strata.count]
  double *stratum_means;   // [numeric_count][strata.count], shifted and scaled
  double *memory;          // holds all of these
  int64_t capacity;
} DesignMatrix;

// Takes one or more of data->rows, with every scale 1. Returns task_ok().
INTERNAL bool design_matrix_select(DesignMatrix *design, const RegressionData *data,
                                   GroupRows rows);
INTERNAL void design_matrix_end(DesignMatrix *design);

// Fills design->factor. `root_weights` holds the square root of each row's weight, by position in
// the rows, or is NULL if all are 1.
INTERNAL void design_matrix_factor(DesignMatrix *design, const double *root_weights);

// The same, and then fills design->model. Some weight must be above zero. Returns task_ok().
INTERNAL bool design_matrix_solve(DesignMatrix *design, const double *root_weights);

#endif
