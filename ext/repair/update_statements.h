// The statements that read and write the cells of a RowUpdate, kept for the next with the same
// columns.
#ifndef OUTLIER_REPAIR_UPDATE_STATEMENTS_H
#define OUTLIER_REPAIR_UPDATE_STATEMENTS_H

#include "repair/row_updates.h"

typedef struct {
  sqlite3_stmt *reader; // gives the cells, in the order of the entries
  sqlite3_stmt *writer; // takes the row's address, and then the cells; NULL until it is needed
} UpdateStatements;

enum { KEPT_STATEMENTS = 64 };

// Starts zeroed.
typedef struct {
  CellSet column_lists; // each a BLOB
  UpdateStatements kept[KEPT_STATEMENTS];
  ColumnList columns; // of the update last asked for
} UpdateCache;

// NULL on failure.
INTERNAL UpdateStatements *statements_for(Plan *plan, UpdateCache *cache, const RowUpdate *update);

// For the update last asked for.
INTERNAL sqlite3_stmt *prepare_cell_writer(Plan *plan, const UpdateCache *cache,
                                           const Transaction *transaction);
INTERNAL void update_cache_end(UpdateCache *cache);

#endif
