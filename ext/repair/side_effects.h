// Noticing what triggers do to a table while we write to it.
#ifndef OUTLIER_REPAIR_SIDE_EFFECTS_H
#define OUTLIER_REPAIR_SIDE_EFFECTS_H

#include "dataset/source.h"
#include "sql/cell_log.h"

// A table as it was before the writes. Starts zeroed.
typedef struct {
  bool has_triggers;
  CellLog addresses; // of all the rows, but only if there are triggers
  int64_t rows;
  unsigned total_changes;
} TableWatch;

INTERNAL void table_watch_begin(Task *task, TableWatch *watch, Source *table);

// Whether anything was written since then, beyond our own `writes` of one row each.
INTERNAL bool saw_side_effects(Task *task, const TableWatch *watch, int64_t writes);

// Fails if more rows are gone than the `removed` ones that we deleted. Counting would not do, since
// a trigger may add rows too.
INTERNAL void refuse_lost_rows(Task *task, TableWatch *watch, Source *table, int64_t removed);
INTERNAL void table_watch_end(TableWatch *watch);

#endif
