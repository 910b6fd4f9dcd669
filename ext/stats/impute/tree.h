// An extremely randomised tree (Geurts, Ernst and Wehenkel, 2006): each node draws one threshold
// for each feature, and splits at the one that most reduces the variance of the target.
#ifndef OUTLIER_STATS_IMPUTE_TREE_H
#define OUTLIER_STATS_IMPUTE_TREE_H

#include "base/random.h"
#include "stats/impute/feature_rows.h"

// Rows and nodes are numbered in 16 bits, and a tree has fewer than two nodes for each row.
enum { MAX_TRAINING_ROWS = 1 << 15 };

// A node with more rows than this is split if it can be. If not, its leaf keeps only this many.
enum { LEAF_ROWS = 4 };

// A row goes to node `left` if its feature is at most the threshold, and otherwise to the next.
// A leaf leads to itself, by an infinite threshold.
typedef struct {
  uint16_t feature, left;
  float threshold;
} TreeNode;

// A leaf's rows are `count` of the tree's, from `first` on.
typedef struct {
  uint16_t first, count;
} TreeLeaf;

typedef struct {
  TreeNode *nodes;  // one block with the rest, for sqlite3_free(); NULL if there were no examples
  TreeLeaf *leaves; // by node; unused for a branch
  uint16_t *rows;   // leaf after leaf, and then LEAF_ROWS of padding
} Tree;

typedef struct {
  int32_t row;
  float target;
} TreeExample;

// What trees are grown from, and the memory in which each is grown.
typedef struct {
  FeatureRows features;   // without gaps; the last value of a row is not split on
  const int32_t *classes; // by row, in place of the examples' targets; NULL for regression
  Random random;
  TreeExample *examples;
  TreeNode *nodes;
  TreeLeaf *leaves;
  int32_t node_count;
  double usage[MAX_ROW_WIDTH];     // how many examples each feature has split, in all trees so far
  float shares[4 * MAX_ROW_WIDTH]; // uniform random numbers; each node takes a random run of them
} TreeGrower;

// Makes room for trees of up to `capacity` examples.
INTERNAL void tree_grower_begin(TreeGrower *grower, Task *task, FeatureRows features,
                                const int32_t *classes, int32_t capacity, Random random);
INTERNAL void tree_grower_end(TreeGrower *grower);

// Grows a tree on the first `count` of the grower's examples.
INTERNAL Tree tree_grow(TreeGrower *grower, Task *task, int32_t count);

// The most rows that are taken down a tree together.
enum { TREE_BATCH = 512 };

// Sets leaves[i] to the node at which rows[i] ends.
INTERNAL void tree_find_leaves(const Tree *tree, FeatureRows features, const uint16_t *rows,
                               int count, uint16_t *leaves);

#endif
