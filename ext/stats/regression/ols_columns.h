// Fitting a model to chosen rows of columns that are already in memory.
#ifndef OUTLIER_STATS_REGRESSION_OLS_COLUMNS_H
#define OUTLIER_STATS_REGRESSION_OLS_COLUMNS_H

#include "stats/grouping.h"
#include "stats/regression/ols.h"

typedef struct {
  Task *task;
  int width;
  const double *columns[MAX_MODEL_COLUMNS + 1]; // y (NULL for zeros), x1, ...; set by the caller
  double *memory;
} OlsColumns;

INTERNAL void ols_columns_begin(OlsColumns *fitter, Task *task, int width);
INTERNAL void ols_columns_end(OlsColumns *fitter);

static inline void ols_columns_row(const OlsColumns *fitter, int64_t row, double *out) {
  out[0] = fitter->columns[0] ? fitter->columns[0][row] : 0;
  for (int i = 1; i < fitter->width; i++) out[i] = fitter->columns[i][row];
}

// Fits the complete ones among the rows. Returns false if there are none, and on failure.
INTERNAL bool ols_columns_fit(OlsColumns *fitter, GroupRows rows, const OlsModel *model);

#endif
