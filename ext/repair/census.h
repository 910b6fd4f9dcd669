// Noticing rows that a trigger deletes from a table while we write to it.
#ifndef OUTLIER_REPAIR_CENSUS_H
#define OUTLIER_REPAIR_CENSUS_H

#include "dataset/source.h"
#include "sql/cell_log.h"

// Starts zeroed.
typedef struct {
  CellLog addresses; // of all the rows, but only if there are triggers
  int64_t rows;
  unsigned total_changes;
} Census;

INTERNAL void census_take(Task *task, Census *census, Source *table);

// Whether anything was written since then, beyond our own `writes` of one row each.
INTERNAL bool census_saw_side_effects(Task *task, const Census *census, int64_t writes);

// Fails if more rows are gone than the `removed` ones that we deleted. Counting would not do, since
// a trigger may add rows too.
INTERNAL void census_check(Task *task, Census *census, Source *table, int64_t removed);
INTERNAL void census_end(Census *census);

#endif
