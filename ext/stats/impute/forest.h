// A forest that finds a row's neighbours: the training rows that share a leaf with it.
// It is grown in rounds. A round deals the rows into folds, and grows a tree without each fold, so
// that every round has one tree that has not seen a given row.
#ifndef OUTLIER_STATS_IMPUTE_FOREST_H
#define OUTLIER_STATS_IMPUTE_FOREST_H

#include "stats/impute/tree.h"

typedef struct {
  int rounds, folds;
  int32_t tree_rows; // the most that one tree is grown on
} ForestSize;

enum { MAX_FOREST_TREES = 32, MAX_NEIGHBORS = MAX_FOREST_TREES * LEAF_ROWS };

typedef struct {
  ForestSize size;
  uint64_t seed;
  Tree trees[MAX_FOREST_TREES];    // round after round
  float importance[MAX_ROW_WIDTH]; // each feature's share of the splitting; 0 for the last
} Forest;

// The last value of each row of `features` is a linear prediction of the target.
// No tree splits on it, since a prediction that leaves a row out betrays that row's target.
// The rows are in random order, and their `ids` decide their folds. The target is given by
// row, either as `responses` or as `classes`; the other is NULL.
INTERNAL void forest_grow(Forest *forest, Task *task, ForestSize size, uint64_t seed,
                          FeatureRows features, const int32_t *ids, const float *responses,
                          const int32_t *classes);
INTERNAL void forest_end(Forest *forest);

// A training row is listed once for each leaf that it shares.
typedef struct {
  int count;
  uint16_t rows[MAX_NEIGHBORS];
} NeighborList;

// Takes at most TREE_BATCH rows. One that is `held_out` goes only down the trees that were grown
// without its fold, and so is never its own neighbour.
INTERNAL void forest_find_neighbors(const Forest *forest, FeatureRows features, const int32_t *ids,
                                    const bool *held_out, NeighborList *const *neighbors);

#endif
