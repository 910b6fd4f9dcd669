// Finds numbers that are far from what the rest of their row predicts.
#ifndef OUTLIER_STATS_IMPUTE_CONTEXT_H
#define OUTLIER_STATS_IMPUTE_CONTEXT_H

#include "stats/impute/impute.h"

enum { CONTEXT_DEFAULT_K = 4 };

typedef struct {
  int column;
  int32_t position;
  double expected;           // the prediction
  double sd_below, sd_above; // robust standard deviations of its errors on either side
} ContextCell;

typedef struct {
  ContextCell *cells; // for sqlite3_free()
  int64_t count, capacity;
} ContextCells;

// Lists, by column and then position, the cells that are more than k standard deviations from their
// predictions. A wrong cell spoils the predictions of the others in its row, which are therefore
// judged without it. Only the numbers among the first `listed` columns are listed, and none of
// a column that has under six values, or one value only, once gross errors are set aside. Nor
// are cells in long tails that confirm one another.
INTERNAL ContextCells find_context_cells(Task *task, const ImputeTable *table, int listed,
                                         double k);

#endif
