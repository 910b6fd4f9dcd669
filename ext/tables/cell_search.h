// Finding the cells of a dataset that a rule flags, and what would replace each.
#ifndef OUTLIER_TABLES_CELL_SEARCH_H
#define OUTLIER_TABLES_CELL_SEARCH_H

#include "tables/cell_query.h"

// Lists them by column, then group, then position in the group.
INTERNAL void find_cells(Task *task, const CellQuery *query, CellListing *result);

// cell_causes.c: gives the outliers of a listing the causes that outlier_check finds for them, and
// its repairs where the query has no how.
INTERNAL void explain_cells(Task *task, const CellQuery *query, CellListing *result);

#endif
