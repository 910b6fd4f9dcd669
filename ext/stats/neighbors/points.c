#include "stats/neighbors/points.h"

bool points_begin(Task *task, Points *points, int32_t count, int dimensions) {
  int64_t tiles = ((int64_t)count + TILE - 1) / TILE;
  *points = (Points){.count = count, .dimensions = dimensions, .stride = tiles * TILE};
  points->values = arena_alloc(task, points->stride * dimensions, sizeof(double));
  if (!points->values) return false;
  for (int d = 0; d < dimensions; d++) {
    for (int64_t i = count; i < points->stride; i++) points_column(points, d)[i] = 0;
  }
  return true;
}

bool points_subset(Task *task, Points *subset, const Points *points, GroupRows rows) {
  if (!points_begin(task, subset, rows.count, points->dimensions)) return false;
  for (int d = 0; d < points->dimensions && task_tick(task, rows.count); d++) {
    const double *from = points_column(points, d);
    double *to = points_column(subset, d);
    for (int32_t i = 0; i < rows.count; i++) to[i] = from[group_row(rows, i)];
  }
  return task_ok(task);
}

bool points_sample(Task *task, Points *sample, const Points *points, int32_t count,
                   Random *random) {
  assert(count <= points->count);
  *sample = (Points){0};
  int32_t *rows = all_rows(task, points->count);
  if (!rows) return false;
  random_choose(random, rows, points->count, count);
  points_subset(task, sample, points, (GroupRows){.rows = rows, .count = count});
  sqlite3_free(rows);
  return task_ok(task);
}
