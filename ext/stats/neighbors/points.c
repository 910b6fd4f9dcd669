#include "stats/neighbors/points.h"

#include "stats/order/moments.h"
#include "stats/regression/factor.h"

bool points_gather(Task *task, Points *points, const double *const *columns, int dimensions,
                   GroupRows rows) {
  int64_t stride = ((int64_t)rows.count + TILE - 1) / TILE * TILE;
  *points = (Points){rows.count, dimensions, stride,
                     task_alloc(task, stride * dimensions, sizeof(double)), 1};
  for (int d = 0; points->values && d < dimensions; d++) {
    double *column = points_column(points, d);
    for (int64_t i = 0; i < stride && task_tick(task, 1); i++) {
      column[i] = i < rows.count ? columns[d][group_row(rows, i)] : 0;
    }
  }
  return points->values && task_ok(task);
}

bool points_subset(Task *task, Points *subset, const Points *points, GroupRows rows) {
  const double *columns[MAX_MODEL_COLUMNS];
  for (int d = 0; d < points->dimensions; d++) columns[d] = points_column(points, d);
  return points_gather(task, subset, columns, points->dimensions, rows);
}

// 0 for a constant column.
static double largest_if_varying(const double *column, int32_t count) {
  double largest = 0;
  bool varies = false;
  for (int32_t i = 0; i < count; i++) {
    largest = max_real(largest, fabs(column[i]));
    varies |= column[i] != column[0];
  }
  return varies ? largest : 0;
}

static void standardize_column(Task *task, double *column, int32_t count) {
  Moments moments = moments_of(task, column, count, column[0]);
  MeanSd center = moments_mean_sd(&moments);
  for (int32_t i = 0; i < count; i++) column[i] = (column[i] - center.mean) / center.sd;
}

void points_scale(Task *task, Points *points, Scaling scaling) {
  double largest[MAX_MODEL_COLUMNS], overall = 0;
  for (int d = 0; d < points->dimensions; d++) {
    largest[d] = task_tick(task, points->count)
                     ? largest_if_varying(points_column(points, d), points->count)
                     : 0;
    overall = max_real(overall, largest[d]);
  }
  // Lengths near 2^450 leave squares the most room, since they are summed but seldom cancel.
  int shared_exponent = overall > 0 ? (int)min_int(450 - ilogb(overall), 1000) : 0, kept = 0;
  for (int d = 0; d < points->dimensions; d++) {
    if (largest[d] == 0 || !task_tick(task, points->count)) continue;
    double scale = scaling == SCALING_NONE ? ldexp(1, shared_exponent) : scale_for(largest[d]);
    double *from = points_column(points, d), *to = points_column(points, kept++);
    for (int32_t i = 0; i < points->count; i++) to[i] = from[i] * scale;
    if (scaling == SCALING_SD) standardize_column(task, to, points->count);
  }
  if (kept == 0) memset(points->values, 0, (size_t)points->stride * sizeof(double));
  points->dimensions = (int)max_int(kept, 1);
  points->unit = scaling == SCALING_NONE ? ldexp(1, -shared_exponent) : 1;
}
