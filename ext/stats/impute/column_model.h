// The model of one column: a linear baseline, a forest that finds a row's neighbours, and a blend
// of what they predict that is chosen by their errors on rows that they have not seen.
#ifndef OUTLIER_STATS_IMPUTE_COLUMN_MODEL_H
#define OUTLIER_STATS_IMPUTE_COLUMN_MODEL_H

#include "stats/impute/error_scale.h"
#include "stats/impute/forest.h"
#include "stats/impute/variable.h"

typedef struct ColumnModel ColumnModel;

// NULL on failure.
INTERNAL ColumnModel *column_model_fit(Task *task, const Variables *table, int column,
                                       ForestSize size);
INTERNAL void column_model_free(ColumnModel *model);

INTERNAL bool column_model_draws_on(const ColumnModel *model, const Variable *variable);

// Reads the other columns as they are now. `spreads`, which may be NULL, gets one for each number.
INTERNAL void column_model_predict(const ColumnModel *model, Task *task, const int32_t *positions,
                                   int32_t count, double *predictions, Spread *spreads);

#endif
