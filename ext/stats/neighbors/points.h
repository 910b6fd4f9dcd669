// Complete rows as points in space, held by column for the models of rows.
#ifndef OUTLIER_STATS_NEIGHBORS_POINTS_H
#define OUTLIER_STATS_NEIGHBORS_POINTS_H

#include "base/random.h"
#include "stats/extent.h"
#include "stats/grouping.h"

// Inner loops take a tile of this many points at a time, and columns are padded to whole tiles.
enum { TILE = 32 };

typedef struct {
  int32_t count;
  int dimensions;
  int64_t stride; // from one column to the next
  double *values; // in the arena
} Points;

static inline double *points_column(const Points *points, int dimension) {
  return points->values + dimension * points->stride;
}

// Makes room for the points, and fills the padding with 0. False on failure.
INTERNAL bool points_begin(Task *task, Points *points, int32_t count, int dimensions);

// Copies of some of the points. False on failure.
INTERNAL bool points_subset(Task *task, Points *subset, const Points *points, GroupRows rows);
INTERNAL bool points_sample(Task *task, Points *sample, const Points *points, int32_t count,
                            Random *random);

static inline void copy_point(const Points *points, int32_t point, double *out) {
  for (int d = 0; d < points->dimensions; d++) out[d] = points_column(points, d)[point];
}

static inline Extent extent_of(const double *column, GroupRows rows) {
  Extent extent = NO_EXTENT;
  for (int32_t i = 0; i < rows.count; i++) extent = extent_with(extent, column[group_row(rows, i)]);
  return extent;
}

static inline double squared_distance(const double *a, const double *b, int dimensions) {
  double sum = 0;
  for (int d = 0; d < dimensions; d++) sum += (a[d] - b[d]) * (a[d] - b[d]);
  return sum;
}

// Squared distances from one place to a tile of points. Each has the given step between dimensions.
static inline void tile_distances(double *restrict out, const double *restrict tile,
                                  int64_t tile_step, const double *restrict place,
                                  int64_t place_step, int dimensions) {
  double sums[TILE] = {0};
  for (int d = 0; d < dimensions; d++, tile += tile_step, place += place_step) {
    for (int i = 0; i < TILE; i++) sums[i] += (tile[i] - *place) * (tile[i] - *place);
  }
  memcpy(out, sums, sizeof sums);
}

#endif
