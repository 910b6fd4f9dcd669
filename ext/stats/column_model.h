// Fitting a model to chosen rows of columns that are already in memory.
#ifndef OUTLIER_STATS_COLUMN_MODEL_H
#define OUTLIER_STATS_COLUMN_MODEL_H

#include "stats/grouping.h"
#include "stats/model.h"

typedef struct {
  Task *task;
  int width;
  const double *columns[MAX_MODEL_COLUMNS + 1]; // y, x1, ..., for the caller to set; y may be NULL
  double *memory;
} ColumnModeller;

INTERNAL void column_modeller_begin(ColumnModeller *modeller, Task *task, int width);
INTERNAL void column_modeller_end(ColumnModeller *modeller);

static inline void modeller_row(const ColumnModeller *modeller, int64_t row, double *out) {
  out[0] = modeller->columns[0] ? modeller->columns[0][row] : 0;
  for (int i = 1; i < modeller->width; i++) out[i] = modeller->columns[i][row];
}

// False without a complete row, and on failure.
INTERNAL bool fit_columns(ColumnModeller *modeller, GroupRows rows, const Model *model);

#endif
