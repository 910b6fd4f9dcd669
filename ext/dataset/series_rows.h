// One column of one group, as a series.
#ifndef OUTLIER_DATASET_SERIES_ROWS_H
#define OUTLIER_DATASET_SERIES_ROWS_H

#include "dataset/dataset.h"
#include "stats/series/readings.h"

// Copies a group's times and values to `memory`, which has room for twice its rows.
INTERNAL SeriesRows series_of_group(const Dataset *data, const Column *column, GroupRows group,
                                    double *memory);

#endif
