// K-means clustering: centres are seeded by greedy k-means++ (Arthur and Vassilvitskii, 2007) and
// settled by Lloyd's algorithm.
#ifndef OUTLIER_STATS_MODELS_LLOYD_H
#define OUTLIER_STATS_MODELS_LLOYD_H

#include "stats/neighbors/points.h"

typedef struct {
  int count, dimensions;
  double *places; // centre after centre
} Centres;

static inline double *centre_place(const Centres *centres, int centre) {
  return centres->places + (ptrdiff_t)centre * centres->dimensions;
}

// Finds each point's nearest centre, the first if several tie, and its squared distance. Both
// arrays have room for whole tiles. False on failure.
INTERNAL bool assign_points(Task *task, const Points *points, const Centres *centres,
                            double *distances, int32_t *nearest);

// The memory that clustering works in. It is ended whether or not it was begun with success.
typedef struct {
  Task *task;
  Random random;
  double *distances; // by point: squared, to its nearest centre
  double *trial;     // likewise, if one more centre were added
  int32_t *nearest;  // by point
  double *offsets;   // by centre and dimension: the sum of its points' offsets from it
  int32_t *sizes;    // by centre
} Clustering;

INTERNAL bool clustering_begin(Clustering *work, Task *task, const Points *points, int centres,
                               int64_t seed);
INTERNAL void clustering_end(Clustering *work);

// Gives fewer centres than are wanted if the points have fewer distinct places.
INTERNAL void seed_centres(Clustering *work, const Points *points, Centres *centres, int wanted);
INTERNAL void settle_centres(Clustering *work, const Points *points, Centres *centres);

#endif
