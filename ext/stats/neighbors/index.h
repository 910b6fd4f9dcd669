// A k-d tree of the distinct points, for exact neighbours. Distances here are squared.
// A *site* is a distinct point; sites are numbered in the order of the tree's leaves.
#ifndef OUTLIER_STATS_NEIGHBORS_INDEX_H
#define OUTLIER_STATS_NEIGHBORS_INDEX_H

#include "stats/neighbors/points.h"

typedef struct {
  Task *task;
  int32_t sites, leaves;
  int dimensions;
  int32_t *site_of;  // by point
  int32_t *copies;   // by site: how many points are there
  double *tiles;     // by leaf: its TILE sites, by column; the padding is infinite
  double *boxes;     // by node: the low corner, then the high one
  uint32_t *present; // by node: not 0 while a site is left under it; in a leaf, a bit for each
} NeighborIndex;

// A node, and the run of leaves under it. Nodes are numbered in preorder, and the left child takes
// the larger half of the leaves.
typedef struct {
  int32_t node, first_leaf, leaves;
} Subtree;

static inline Subtree left_subtree(Subtree tree) {
  return (Subtree){tree.node + 1, tree.first_leaf, (tree.leaves + 1) / 2};
}
static inline Subtree right_subtree(Subtree tree) {
  int32_t left = (tree.leaves + 1) / 2;
  return (Subtree){tree.node + 2 * left, tree.first_leaf + left, tree.leaves - left};
}
static inline Subtree whole_tree(const NeighborIndex *index) {
  return (Subtree){.node = 0, .first_leaf = 0, .leaves = index->leaves};
}
static inline int32_t subtree_sites(const NeighborIndex *index, Subtree tree) {
  return (int32_t)min_int((int64_t)tree.leaves * TILE, index->sites - tree.first_leaf * TILE);
}
static inline double *subtree_box(const NeighborIndex *index, Subtree tree) {
  return index->boxes + (int64_t)tree.node * 2 * index->dimensions;
}

// A mask of the lowest `count` bits, or of all 32.
static inline uint32_t low_bits(int32_t count) {
  return count < 32 ? (UINT32_C(1) << count) - 1 : UINT32_MAX;
}

// The site's first coordinate. The others follow, TILE doubles apart.
static inline double *site_coordinates(const NeighborIndex *index, int32_t site) {
  return index->tiles + (int64_t)(site / TILE) * TILE * index->dimensions + site % TILE;
}

// The index is in the arena. False on failure.
INTERNAL bool neighbor_index_build(NeighborIndex *index, Task *task, const Points *points);

INTERNAL double site_distance(const NeighborIndex *index, int32_t a, int32_t b);

typedef struct {
  double distance;
  int32_t site;
} Neighbor;

// Gets a site's nearest sites, itself among them, as a heap with the farthest first. It may change
// the heap.
typedef void NearestVisitor(void *context, int32_t site, Neighbor *heap, int count);
INTERNAL void neighbor_heap_pop(Neighbor *heap, int *count);

// The least distance within which a heap's sites hold `points` points, copies included, or infinity
// if they hold fewer. It removes from the heap the sites that are not needed.
INTERNAL double distance_holding(const NeighborIndex *index, Neighbor *heap, int count, int points);

// Visits every site. k is at most the number of sites.
INTERNAL void visit_nearest(const NeighborIndex *index, int k, NearestVisitor *visit,
                            void *context);

// Lists and counts the sites within a distance of one. With `remove`, no later call finds them.
INTERNAL int32_t sites_within(NeighborIndex *index, int32_t site, double distance, bool remove,
                              int32_t *out);

#endif
