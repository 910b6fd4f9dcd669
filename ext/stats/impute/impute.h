// Predicts a cell from the rest of its row. A cell that has a value is predicted as if it had none.
// The same table and seed give the same answers, whichever cells are asked for.
#ifndef OUTLIER_STATS_IMPUTE_IMPUTE_H
#define OUTLIER_STATS_IMPUTE_IMPUTE_H

#include "stats/data_table.h"

typedef struct Imputer Imputer;

// NULL on failure. The table must outlive the imputer.
INTERNAL Imputer *imputer_new(Task *task, const DataTable *table);
INTERNAL void imputer_free(Imputer *imputer);

// Treats a cell as missing from now on.
INTERNAL void imputer_hide(Imputer *imputer, int column, int32_t position);

// Fits a column's model, and predicts `count` of its cells, whose positions ascend.
// A number is exact where a relation gives it. Otherwise it is a typical one, within the range of
// the column without its gross errors. With nothing to draw on it is the median or the commonest
// level, and NaN in an empty column. Returns task_ok().
INTERNAL bool imputer_predict(Task *task, Imputer *imputer, int column, const int32_t *positions,
                              int32_t count, double *predictions);

#endif
