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
  bool *has_earlier,
      *has_later; // by entry: whether the plan has the same cell before it, and after
} RowUpdates;

INTERNAL void plan_row_updates(const Plan *plan, RowUpdates *out);
INTERNAL void row_updates_end(RowUpdates *updates);

#endif
