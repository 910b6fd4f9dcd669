// What the regression table functions share: their options, the variables that they read from a
// source, the names of the terms, and the walk over the groups.
#ifndef OUTLIER_TABLES_REGRESSION_RESULT_H
#define OUTLIER_TABLES_REGRESSION_RESULT_H

#include "stats/order/ranking.h"
#include "stats/regression/terms.h"
#include "tables/listing.h"

// clang-format off
#define REGRESSION_OPTIONS                                               \
  SOURCE_ARGUMENT, {.name = "arg_response"}, {.name = "arg_predictors"}, \
  DATASET_OPTIONS, {.name = "categories"}, {.name = "weights"}
// clang-format on

// The first member of such a function's result.
typedef struct {
  Listing listing;
  RegressionVariables variables;
  struct SortedLevels {
    Ranked *in_order; // the `row` of each is the column's own number for the level
    int32_t *by_row;  // a position in that order
  } levels[MAX_MODEL_COLUMNS];
  KeptMemory memory; // of the levels, and of the function's own arrays
} RegressionResult;

// `request` has the arguments, and says whether a key and a fixed order are needed.
INTERNAL bool regression_read(Task *task, DatasetRequest request, RegressionResult *result);
INTERNAL void release_regression(TableResult *base);

// Fits the group that `data` has selected, which may have no rows.
typedef void GroupFitter(void *context, const RegressionData *data, int32_t group);

INTERNAL void regression_fit_groups(Task *task, const RegressionResult *result, GroupFitter *fitter,
                                    void *context);

enum { INTERCEPT_TERM = -1 };

typedef struct {
  int predictor; // or INTERCEPT_TERM
  int32_t level; // if that is a category
} TermName;

// Fills terms.width names, by place.
INTERNAL void name_terms(const RegressionData *data, TermName *out);

// "(Intercept)", "x" or "kind=b", for sqlite3_free(); NULL on failure.
INTERNAL char *term_text(Task *task, const RegressionResult *result, TermName name);

#endif
