// Applies the imputer of stats/impute to a dataset with the roles of a CellQuery, group by group.
#ifndef OUTLIER_TABLES_CELL_MODEL_H
#define OUTLIER_TABLES_CELL_MODEL_H

#include "stats/slips/context.h"
#include "tables/cell_query.h"

// The cells that the rule 'context' flags: a list for each group, or NULL on failure.
INTERNAL ContextCells *find_context_by_group(Task *task, const CellQuery *query,
                                             const Dataset *data);
INTERNAL void free_context_by_group(const Dataset *data, ContextCells *lists);

// Settles every listed cell that is marked REPLACE_BY_PREDICTION. No listed cell is drawn on.
INTERNAL void replace_by_model(Task *task, const CellQuery *query, CellListing *result);

#endif
