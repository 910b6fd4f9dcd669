#include "stats/models/ellipsoid.h"

#include "stats/distributions.h"

void ellipsoid_begin(Ellipsoid *ellipsoid, Task *task, const Points *points) {
  int width = points->dimensions + 1;
  ols_columns_begin(&ellipsoid->fitter, task, width);
  for (int d = 1; d < width; d++) ellipsoid->fitter.columns[d] = points_column(points, d - 1);
  double *memory = task_alloc(task, ols_doubles(width), sizeof(double));
  ellipsoid->model = memory ? ols_view(memory, width) : (OlsModel){0};
}

void ellipsoid_end(Ellipsoid *ellipsoid) {
  ols_columns_end(&ellipsoid->fitter);
  sqlite3_free(ellipsoid->model.totals);
}

int ellipsoid_fit(Ellipsoid *ellipsoid, GroupRows rows) {
  if (!ols_columns_fit(&ellipsoid->fitter, rows, &ellipsoid->model)) return -1;
  return (int)ellipsoid->model.totals[OLS_RANK] - 1;
}

double ellipsoid_size(const Ellipsoid *ellipsoid) { return ols_log_determinant(&ellipsoid->model); }

void ellipsoid_distances(const Ellipsoid *ellipsoid, GroupRows rows, double *out) {
  const OlsColumns *fitter = &ellipsoid->fitter;
  double row[MAX_MODEL_COLUMNS + 1];
  for (int32_t i = 0;
       i < rows.count && task_tick(fitter->task, (int64_t)fitter->width * fitter->width); i++) {
    ols_columns_row(fitter, group_row(rows, i), row);
    double n = ellipsoid->model.totals[OLS_N];
    double leverage = ols_measure(&ellipsoid->model, row, MEASURE_LEVERAGE);
    out[i] = min_real((n - 1) * (leverage - 1 / n), DBL_MAX); // NaN comes only of overflow
  }
}

double ellipsoid_threshold(int rank) { return rank > 0 ? chi_square_quantile(0.999, rank) : 0; }
