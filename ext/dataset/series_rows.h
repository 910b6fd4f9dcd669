// One column of one group, as a series.
#ifndef OUTLIER_DATASET_SERIES_ROWS_H
#define OUTLIER_DATASET_SERIES_ROWS_H

#include "dataset/dataset.h"
#include "stats/series/readings.h"

// The arrays are the arena's, and have the rows that have a time, which come first in the group.
// `predictors` may be NULL; the column is no predictor of itself.
INTERNAL SeriesRows series_of_group(Task *task, const Dataset *data, const Column *column,
                                    GroupRows group, const ColumnSet *predictors);

#endif
