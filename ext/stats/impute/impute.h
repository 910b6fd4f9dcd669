// Predicts a cell from the rest of its row. A cell that has a value is predicted as if it had none.
// The same table and seed give the same answers, whichever cells are asked for, in whatever order.
#ifndef OUTLIER_STATS_IMPUTE_IMPUTE_H
#define OUTLIER_STATS_IMPUTE_IMPUTE_H

#include "stats/grouping.h"

typedef struct {
  const double *values; // by row; NaN where missing
  bool is_category;     // its values are then the codes of its levels
  bool is_predictor;    // other columns may be predicted from it
} ImputeColumn;

// A cell is named by its column, and by the position of its row in `rows`.
typedef struct {
  const ImputeColumn *columns;
  int column_count;
  GroupRows rows;
  int64_t seed;
} ImputeTable;

typedef struct Imputer Imputer;

// NULL on failure. The table's columns and rows must outlive the imputer.
INTERNAL Imputer *imputer_new(Task *task, const ImputeTable *table);
INTERNAL void imputer_free(Imputer *imputer);

// Treats a cell as missing from now on. Models that are fitted already stay as they are.
INTERNAL void imputer_hide(Imputer *imputer, int column, int32_t position);

// Predicts `count` cells of a column, and fits the column's model first if it has none.
// A prediction is a level, or a number within the range of the column without its gross errors.
// With nothing to draw on it is the median or the commonest level, and NaN in an empty column.
// Returns task_ok().
INTERNAL bool imputer_predict(Task *task, Imputer *imputer, int column, const int32_t *positions,
                              int32_t count, double *predictions);

// Frees a column's model, which can take a few megabytes.
INTERNAL void imputer_drop_model(Imputer *imputer, int column);

#endif
