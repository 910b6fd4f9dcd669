// Complete rows as points in space, held by column for the multivariate methods.
#ifndef OUTLIER_STATS_NEIGHBORS_POINTS_H
#define OUTLIER_STATS_NEIGHBORS_POINTS_H

#include "stats/grouping.h"

// Inner loops take this many points at a time, and columns are padded to a multiple of it.
enum { TILE = 32 };

typedef struct {
  int32_t count;
  int dimensions;
  int64_t stride; // from one column to the next
  double *values; // for sqlite3_free()
  double unit;    // what a distance of 1 between points is in the user's terms
} Points;

typedef enum {
  SCALING_SD,   // to z-scores
  SCALING_NONE, // all columns by one power of two
  SCALING_EACH  // each column by its own power of two, for methods that ignore scale
} Scaling;

static inline double *points_column(const Points *points, int dimension) {
  return points->values + dimension * points->stride;
}

// Copies rows of columns; the padding is 0. False on failure.
INTERNAL bool points_gather(Task *task, Points *points, const double *const *columns,
                            int dimensions, GroupRows rows);
INTERNAL bool points_subset(Task *task, Points *subset, const Points *points, GroupRows rows);

// Also drops the constant columns; if all are, one of zeros stays.
INTERNAL void points_scale(Task *task, Points *points, Scaling scaling);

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
