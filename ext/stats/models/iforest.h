// The trees of an isolation forest: what iforest.c grows and scores by, and iforest_bytes.c stores.
#ifndef OUTLIER_STATS_MODELS_IFOREST_H
#define OUTLIER_STATS_MODELS_IFOREST_H

#include "stats/models/method.h"

enum { ISOLATION_SAMPLE = 256 };

// A complete binary tree, so that a walk has no branches. The root is node 1, and the children of
// node i are 2i and 2i + 1; a point goes right if it is above the cut. From a leaf that is short of
// the full depth, infinite cuts lead left to its place in the last level.
typedef struct {
  double cuts[ISOLATION_SAMPLE];         // by node
  double path_lengths[ISOLATION_SAMPLE]; // by place in the last level
  uint16_t leaf_sizes[ISOLATION_SAMPLE]; // likewise
  uint8_t dimensions[ISOLATION_SAMPLE];  // by node
} IsolationTree;

typedef struct {
  int count;  // of trees
  int sample; // the points that each was grown on
  int depth;
  IsolationTree *trees;
  Range ranges[MAX_MODEL_COLUMNS];              // of all the fitted points
  double unbuilt_lengths[ISOLATION_SAMPLE + 1]; // by number of points: the mean path among them
} IsolationForest;

// Makes the model's parameters, with trees and ranges to be filled. NULL on failure.
INTERNAL IsolationForest *begin_isolation_forest(Task *task, Model *model, int trees, int sample);

// Makes a node at a level, counted from 0 at the root, a leaf of `size` points.
INTERNAL void set_isolation_leaf(const IsolationForest *forest, IsolationTree *tree, int node,
                                 int level, int size);

#endif
