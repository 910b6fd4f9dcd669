// The table that a view draws its rows from.
#ifndef OUTLIER_DATASET_VIEW_TABLE_H
#define OUTLIER_DATASET_VIEW_TABLE_H

#include "dataset/source.h"

// False unless the view reads just one table, through any number of other views. `table` starts
// zeroed, and is closed either way.
INTERNAL bool open_table_under_view(Task *task, const Source *view, Source *table);

#endif
