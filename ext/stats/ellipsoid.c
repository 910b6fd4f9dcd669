#include "stats/ellipsoid.h"

#include "stats/distributions.h"

void ellipsoid_begin(Ellipsoid *ellipsoid, Task *task, const Points *points) {
  int width = points->dimensions + 1;
  column_modeller_begin(&ellipsoid->modeller, task, width);
  for (int d = 1; d < width; d++) ellipsoid->modeller.columns[d] = points_column(points, d - 1);
  double *memory = task_alloc(task, model_doubles(width), sizeof(double));
  ellipsoid->model = memory ? model_view(memory, width) : (Model){0};
}

void ellipsoid_end(Ellipsoid *ellipsoid) {
  column_modeller_end(&ellipsoid->modeller);
  sqlite3_free(ellipsoid->model.totals);
}

int ellipsoid_fit(Ellipsoid *ellipsoid, GroupRows rows) {
  if (!fit_columns(&ellipsoid->modeller, rows, &ellipsoid->model)) return -1;
  return (int)ellipsoid->model.totals[MODEL_RANK] - 1;
}

double ellipsoid_size(const Ellipsoid *ellipsoid) {
  return model_log_determinant(&ellipsoid->model);
}

void ellipsoid_distances(const Ellipsoid *ellipsoid, GroupRows rows, double *out) {
  const ColumnModeller *modeller = &ellipsoid->modeller;
  double row[MAX_MODEL_COLUMNS + 1];
  for (int32_t i = 0;
       i < rows.count && task_tick(modeller->task, (int64_t)modeller->width * modeller->width);
       i++) {
    modeller_row(modeller, group_row(rows, i), row);
    double n = ellipsoid->model.totals[MODEL_N];
    double leverage = model_measure(&ellipsoid->model, row, MEASURE_LEVERAGE);
    out[i] = min_real((n - 1) * (leverage - 1 / n), DBL_MAX); // NaN comes only of overflow
  }
}

double ellipsoid_threshold(int rank) { return rank > 0 ? chi_square_quantile(0.999, rank) : 0; }
