#include "stats/impute/tree.h"

enum { MAX_TREE_DEPTH = 40 };

// So many rows go down a tree side by side, so that no step waits for the one before.
enum { ROWS_ABREAST = 16 };

typedef struct {
  int feature;
  float threshold;
  float gain; // in proportion to the fall in the sum of squares; 0 if there is no split
} Split;

void tree_grower_begin(TreeGrower *grower, Task *task, FeatureRows features, const int32_t *classes,
                       int32_t capacity, Random random) {
  assert(features.count <= MAX_TRAINING_ROWS && capacity <= features.count);
  *grower = (TreeGrower){.features = features, .classes = classes, .random = random};
  grower->examples = task_alloc(task, capacity, sizeof(TreeExample));
  grower->nodes = task_alloc(task, 2 * (int64_t)capacity, sizeof(TreeNode));
  grower->leaves = task_alloc_zeroed(task, 2 * (int64_t)capacity, sizeof(TreeLeaf));
  for (int i = 0; i < COUNT_OF(grower->shares); i++) {
    grower->shares[i] = (float)random_share(&grower->random);
  }
}

void tree_grower_end(TreeGrower *grower) {
  sqlite3_free(grower->examples);
  sqlite3_free(grower->nodes);
  sqlite3_free(grower->leaves);
}

static const float *draw_shares(TreeGrower *grower) {
  return grower->shares + random_below(&grower->random, COUNT_OF(grower->shares) - MAX_ROW_WIDTH);
}

// The next two functions work on FEATURE_LANES features at once. Each has two loops over the lanes
// where one would do, because GCC interleaves the rounds of a single one and then cannot vectorise.

// Puts each feature's threshold at a given share of its range among the examples.
static inline void place_thresholds(FeatureRows features, const TreeExample *examples,
                                    int32_t count, const float *shares,
                                    float *restrict thresholds) {
  float least[FEATURE_LANES], greatest[FEATURE_LANES];
  memcpy(least, feature_row(features, examples[0].row), sizeof least);
  memcpy(greatest, least, sizeof least);
  for (int32_t i = 1; i < count; i++) {
    const float *row = feature_row(features, examples[i].row);
    LANE_LOOP
    for (int f = 0; f < FEATURE_LANES; f++) least[f] = least[f] < row[f] ? least[f] : row[f];
    LANE_LOOP
    for (int f = 0; f < FEATURE_LANES; f++)
      greatest[f] = greatest[f] > row[f] ? greatest[f] : row[f];
  }
  LANE_LOOP
  for (int f = 0; f < FEATURE_LANES; f++) {
    thresholds[f] = least[f] + shares[f] * (greatest[f] - least[f]);
  }
}

// A gain is NaN where the examples all go one way.
static inline void measure_gains(FeatureRows features, const TreeExample *examples, int32_t count,
                                 const float *thresholds, float *restrict gains) {
  float left_sum[FEATURE_LANES] = {0};
  int32_t left_count[FEATURE_LANES] = {0};
  float sum = 0;
  for (int32_t i = 0; i < count; i++) {
    const float *row = feature_row(features, examples[i].row);
    float target = examples[i].target - examples[0].target; // so equal targets gain exactly 0
    sum += target;
    LANE_LOOP
    for (int f = 0; f < FEATURE_LANES; f++) left_sum[f] += row[f] <= thresholds[f] ? target : 0;
    LANE_LOOP
    for (int f = 0; f < FEATURE_LANES; f++) left_count[f] += row[f] <= thresholds[f];
  }
  float mean = sum / (float)count;
  LANE_LOOP
  for (int f = 0; f < FEATURE_LANES; f++) {
    float excess = left_sum[f] - (float)left_count[f] * mean;
    float pairs = (float)left_count[f] * (float)(count - left_count[f]);
    // This is excess^2 / pairs, but 0 / 0 where there are no pairs, however the excess is rounded.
    gains[f] = excess * excess * pairs / (pairs * pairs);
  }
}

VECTORIZED static Split choose_split(TreeGrower *grower, const TreeExample *examples,
                                     int32_t count) {
  FeatureRows features = grower->features;
  const float *shares = draw_shares(grower);
  int feature_count = features.width - 1;
  assert(feature_count > 0);
  float thresholds[MAX_ROW_WIDTH] = {0}, gains[MAX_ROW_WIDTH];
  for (int first = 0; first < feature_count; first += FEATURE_LANES) {
    FeatureRows lanes = features;
    lanes.values += first;
    place_thresholds(lanes, examples, count, shares + first, thresholds + first);
    measure_gains(lanes, examples, count, thresholds + first, gains + first);
  }
  int best = 0;
  float best_gain = 0;
  for (int f = 0; f < feature_count; f++) {
    best = gains[f] > best_gain ? f : best;
    best_gain = gains[f] > best_gain ? gains[f] : best_gain;
  }
  return (Split){best, thresholds[best], best_gain};
}

// Moves the examples that go left to the front, without branching, and counts them.
static int32_t partition_examples(FeatureRows features, TreeExample *examples, int32_t count,
                                  Split split) {
  int32_t left = 0;
  for (int32_t i = 0; i < count; i++) {
    TreeExample example = examples[i];
    examples[i] = examples[left];
    examples[left] = example;
    left += feature_row(features, example.row)[split.feature] <= split.threshold;
  }
  return left;
}

// Gives each class a random target. The gain of a split is then, on average, its Gini gain.
static void score_classes(TreeGrower *grower, TreeExample *examples, int32_t count) {
  int64_t seed = random_below(&grower->random, INT32_MAX);
  for (int32_t i = 0; i < count; i++) {
    Random random = random_begin(seed + grower->classes[examples[i].row]);
    examples[i].target = (float)random_share(&random);
  }
}

static void grow_node(TreeGrower *grower, int32_t node, int32_t begin, int32_t end, int depth) {
  TreeExample *examples = grower->examples + begin;
  int32_t count = end - begin;
  Split split = {0};
  if (count > LEAF_ROWS && depth < MAX_TREE_DEPTH) {
    if (grower->classes) score_classes(grower, examples, count);
    split = choose_split(grower, examples, count);
  }
  if (split.gain == 0) {
    uint16_t kept = (uint16_t)min_int(count, LEAF_ROWS);
    grower->nodes[node] = (TreeNode){.left = (uint16_t)node, .threshold = INFINITY};
    grower->leaves[node] = (TreeLeaf){(uint16_t)begin, kept};
    return;
  }
  int32_t middle = begin + partition_examples(grower->features, examples, count, split);
  assert(middle > begin && middle < end);
  int32_t left = grower->node_count;
  grower->node_count += 2;
  grower->nodes[node] = (TreeNode){(uint16_t)split.feature, (uint16_t)left, split.threshold};
  grower->usage[split.feature] += count;
  grow_node(grower, left, begin, middle, depth + 1);
  grow_node(grower, left + 1, middle, end, depth + 1);
}

Tree tree_grow(TreeGrower *grower, Task *task, int32_t count) {
  assert(count > 0);
  grower->node_count = 1;
  grow_node(grower, 0, 0, count, 0);
  task_tick(task, (int64_t)count * whole_lanes(grower->features.width));

  size_t node_bytes = sizeof(TreeNode) * grower->node_count;
  size_t leaf_bytes = sizeof(TreeLeaf) * grower->node_count;
  size_t row_bytes = sizeof(uint16_t) * (count + LEAF_ROWS);
  Tree tree = {.nodes = task_alloc_zeroed(task, 1, node_bytes + leaf_bytes + row_bytes)};
  if (!tree.nodes) return tree;
  memcpy(tree.nodes, grower->nodes, node_bytes);
  tree.leaves = (TreeLeaf *)(tree.nodes + grower->node_count);
  memcpy(tree.leaves, grower->leaves, leaf_bytes);
  tree.rows = (uint16_t *)(tree.leaves + grower->node_count);
  for (int32_t i = 0; i < count; i++) tree.rows[i] = (uint16_t)grower->examples[i].row;
  return tree;
}

static inline void descend_abreast(const TreeNode *nodes, FeatureRows features,
                                   const uint16_t *rows, int count, uint16_t *leaves) {
  const float *values[ROWS_ABREAST];
  uint32_t places[ROWS_ABREAST] = {0};
  for (int i = 0; i < count; i++) values[i] = feature_row(features, rows[i]);
  for (uint32_t moved = 1; moved;) {
    moved = 0;
    for (int i = 0; i < count; i++) {
      const TreeNode *node = &nodes[places[i]];
      uint32_t next = node->left + (values[i][node->feature] > node->threshold);
      moved |= next ^ places[i];
      places[i] = next;
    }
  }
  for (int i = 0; i < count; i++) leaves[i] = (uint16_t)places[i];
}

void tree_find_leaves(const Tree *tree, FeatureRows features, const uint16_t *rows, int count,
                      uint16_t *leaves) {
  int first = 0;
  for (; first + ROWS_ABREAST <= count; first += ROWS_ABREAST) {
    descend_abreast(tree->nodes, features, rows + first, ROWS_ABREAST, leaves + first);
  }
  if (first < count)
    descend_abreast(tree->nodes, features, rows + first, count - first, leaves + first);
}
