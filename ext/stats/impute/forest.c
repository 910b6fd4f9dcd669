#include "stats/impute/forest.h"

#include "stats/impute/folds.h"

static int tree_count(const Forest *forest) { return forest->size.rounds * forest->size.folds; }

// The trees of odd rounds split on what the linear prediction leaves of the response, which suits
// smooth relations. The others split on the response itself, which suits steps and plateaus.
static bool splits_on_residuals(const Forest *forest, int tree) {
  return tree / forest->size.folds % 2 == 1;
}

static inline bool tree_leaves_out(const Forest *forest, int tree, int32_t id) {
  uint64_t round = (uint64_t)(tree / forest->size.folds);
  int fold = fold_of(forest->seed + (round << 32), id, forest->size.folds);
  return fold == tree % forest->size.folds;
}

// Takes the tree's rows in turn from a random start, and returns how many it took.
static int32_t draw_examples(const Forest *forest, int tree, TreeGrower *grower, const int32_t *ids,
                             const float *responses) {
  FeatureRows features = grower->features;
  bool of_residuals = splits_on_residuals(forest, tree);
  int32_t row = random_below(&grower->random, features.count);
  int32_t count = 0;
  for (int32_t i = 0; i < features.count && count < forest->size.tree_rows; i++) {
    row = row + 1 < features.count ? row + 1 : 0;
    float target = responses ? responses[row] : 0;
    if (of_residuals) target -= *last_in_row(features, row);
    grower->examples[count] = (TreeExample){row, target};
    count += !tree_leaves_out(forest, tree, ids[row]);
  }
  return count;
}

static void measure_importance(Forest *forest, const TreeGrower *grower) {
  int count = grower->features.width - 1;
  double total = 0;
  for (int f = 0; f < count; f++) total += grower->usage[f];
  for (int f = 0; f < count && total > 0; f++) {
    forest->importance[f] = (float)(grower->usage[f] / total);
  }
}

void forest_grow(Forest *forest, Task *task, ForestSize size, uint64_t seed, FeatureRows features,
                 const int32_t *ids, const float *responses, const int32_t *classes) {
  *forest = (Forest){.size = size, .seed = seed};
  assert(tree_count(forest) <= MAX_FOREST_TREES);
  TreeGrower grower;
  int32_t capacity = (int32_t)min_int(features.count, size.tree_rows);
  tree_grower_begin(&grower, task, features, classes, capacity, random_begin((int64_t)seed));
  for (int t = 0; t < tree_count(forest) && task_ok(task); t++) {
    int32_t count = draw_examples(forest, t, &grower, ids, responses);
    if (count > 0) forest->trees[t] = tree_grow(&grower, task, count);
  }
  measure_importance(forest, &grower);
  tree_grower_end(&grower);
}

void forest_end(Forest *forest) {
  for (int t = 0; t < tree_count(forest); t++) sqlite3_free(forest->trees[t].nodes);
}

static void add_leaf_rows(NeighborList *list, const Tree *tree, TreeLeaf leaf) {
  // A copy of fixed length is the faster; what it takes beyond the leaf is not counted.
  memcpy(list->rows + list->count, tree->rows + leaf.first, LEAF_ROWS * sizeof(uint16_t));
  list->count += leaf.count;
}

void forest_find_neighbors(const Forest *forest, FeatureRows features, const int32_t *ids,
                           const bool *held_out, NeighborList *const *neighbors) {
  assert(features.count <= TREE_BATCH);
  for (int row = 0; row < features.count; row++) neighbors[row]->count = 0;
  for (int t = 0; t < tree_count(forest); t++) {
    const Tree *tree = &forest->trees[t];
    if (!tree->nodes) continue;
    uint16_t rows[TREE_BATCH];
    int count = 0;
    for (int row = 0; row < features.count; row++) {
      rows[count] = (uint16_t)row;
      count += !held_out[row] || tree_leaves_out(forest, t, ids[row]);
    }
    uint16_t leaves[TREE_BATCH];
    tree_find_leaves(tree, features, rows, count, leaves);
    for (int i = 0; i < count; i++) {
      add_leaf_rows(neighbors[rows[i]], tree, tree->leaves[leaves[i]]);
    }
  }
}
