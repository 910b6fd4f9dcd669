// The rule 'context': numbers that are far from what the rest of their row predicts.
#ifndef OUTLIER_STATS_SLIPS_CONTEXT_H
#define OUTLIER_STATS_SLIPS_CONTEXT_H

#include "stats/data_table.h"

enum { CONTEXT_DEFAULT_K = 4 };

// A column with fewer values is not judged.
enum { FEWEST_IN_CONTEXT = 6 };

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
// judged without it. Cells that are far out in their column, but that their row confirms, are
// listed too, with deviations that put them inside. Only the numbers among the first `listed`
// columns are.
INTERNAL ContextCells find_context_cells(Task *task, const DataTable *table, int listed, double k);

#endif
