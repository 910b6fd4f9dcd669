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

INTERNAL void plan_row_updates(const Plan *plan, RowUpdates *out);
INTERNAL void row_updates_end(RowUpdates *updates);

static inline bool has_earlier_entry(const RowUpdates *updates, int32_t entry) {
  return updates->earlier[entry] != NO_ENTRY;
}

// Fills `columns`, which has room for all of the table's, with those that an update sets. Returns
// the list's bytes as a BLOB, by which a CellSet can know it again.
INTERNAL Cell list_updated_columns(const Plan *plan, const RowUpdate *update, ColumnList *columns);

#endif
