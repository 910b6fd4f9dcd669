// A plan of cells as UPDATEs. Each sets all of one row's cells, since SQLite rewrites the whole row
// every time; a cell that the plan has again waits for another.
#ifndef OUTLIER_REPAIR_ROW_UPDATES_H
#define OUTLIER_REPAIR_ROW_UPDATES_H

#include "repair/plan.h"

typedef struct {
  int32_t row;
  GroupRows entries;
} RowUpdate;

// Starts zeroed.
typedef struct {
  RowUpdate *updates; // in the order of their first entries
  int32_t count;
  int32_t *earlier; // by entry: the one before it for the same cell, or NO_ENTRY
  bool *has_later;  // by entry: whether the plan has the same cell after it
} RowUpdates;

// The arrays are from the arena.
INTERNAL void plan_row_updates(const Plan *plan, RowUpdates *out);

static inline bool has_earlier_entry(const RowUpdates *updates, int32_t entry) {
  return updates->earlier[entry] != NO_ENTRY;
}

// Fills `columns`, which has room for all of the table's, with those that an update sets. Returns
// the list's bytes as a BLOB, by which a CellSet can know it again.
INTERNAL Cell list_updated_columns(const Plan *plan, const RowUpdate *update, ColumnList *columns);

// The statements for an update, kept for the next with the same columns.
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
