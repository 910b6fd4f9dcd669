// The isolation forest of Liu, Ting and Zhou (2008): random cuts isolate an outlier in few steps.
// The score is 2^(-mean path length / the mean path length among as many points as a tree has).
#include "stats/models/cutoff.h"
#include "stats/models/method.h"
#include "text/json_members.h"

enum {
  DEFAULT_TREES = 100,
  FOREST_BLOCK = 128, // points that pass through one tree before the next
  PARALLEL_WALKS = 8  // points that descend together, so that none waits on its own loads
};

static const double EULER_GAMMA = 0.5772156649015329;

// The cutoff lies between this and Q3 + IFOREST_FENCE IQR of the scores.
static const double LEAST_IFOREST_CUTOFF = 0.6, IFOREST_FENCE = 7;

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
  Extent ranges[MAX_MODEL_COLUMNS];             // of all the fitted points
  double unbuilt_lengths[ISOLATION_SAMPLE + 1]; // by number of points: the mean path among them
} IsolationForest;

// The mean length of a failed search in a binary search tree of `count` keys.
static double mean_path_length(int count) {
  if (count <= 2) return (double)max_int(count - 1, 0);
  return 2 * (log(count - 1) + EULER_GAMMA) - 2.0 * (count - 1) / count;
}

// Makes the model's parameters, with trees and ranges to be filled. NULL on failure.
static IsolationForest *begin_isolation_forest(Task *task, Model *model, int trees, int sample) {
  assert(sample >= 2 && sample <= ISOLATION_SAMPLE);
  IsolationForest *forest = arena_alloc(task, 1, sizeof *forest);
  model->parameters = forest;
  if (!forest) return NULL;
  forest->count = trees;
  forest->sample = sample;
  forest->depth = 1;
  while (1 << forest->depth < sample) forest->depth++;
  for (int size = 0; size <= sample; size++) forest->unbuilt_lengths[size] = mean_path_length(size);
  forest->trees = arena_alloc(task, trees, sizeof(IsolationTree));
  return forest->trees ? forest : NULL;
}

// Makes a node at a level, counted from 0 at the root, a leaf of `size` points.
static void set_isolation_leaf(const IsolationForest *forest, IsolationTree *tree, int node,
                               int level, int size) {
  assert(size <= forest->sample);
  for (int below = level; below < forest->depth; below++) {
    tree->dimensions[node] = 0;
    tree->cuts[node] = INFINITY;
    node *= 2;
  }
  int place = node - (1 << forest->depth);
  tree->leaf_sizes[place] = (uint16_t)size;
  tree->path_lengths[place] = level + forest->unbuilt_lengths[size];
}

typedef struct {
  const IsolationForest *forest;
  const Points *points;
  Random random;
  IsolationTree *tree; // the one being grown
} IsolationGrower;

// Cuts a random one of the dimensions in which the rows differ. False if there is none.
static bool choose_random_cut(IsolationGrower *grower, int node, const int32_t *rows,
                              int32_t count) {
  int dimensions = grower->points->dimensions;
  int32_t order[MAX_MODEL_COLUMNS];
  for (int d = 0; d < dimensions; d++) order[d] = d;
  for (int tried = 0; tried < dimensions; tried++) {
    random_choose(&grower->random, order + tried, dimensions - tried, 1);
    int dimension = order[tried];
    const double *column = points_column(grower->points, dimension);
    Extent range = extent_of(column, (GroupRows){.rows = rows, .count = count});
    if (range.low >= range.high) continue;
    double cut = range.low + random_share(&grower->random) * (range.high - range.low);
    grower->tree->dimensions[node] = (uint8_t)dimension;
    grower->tree->cuts[node] = cut < range.high ? cut : range.low;
    return true;
  }
  return false;
}

// Moves the rows that are not above the cut to the front, and counts them.
static int32_t partition_at_cut(const double *column, double cut, int32_t *rows, int32_t count) {
  int32_t left = 0;
  for (int32_t i = 0; i < count; i++) {
    int32_t row = rows[i];
    rows[i] = rows[left];
    rows[left] = row;
    left += column[row] <= cut;
  }
  return left;
}

static void grow_isolation_node(IsolationGrower *grower, int node, int level, int32_t *rows,
                                int32_t count) {
  IsolationTree *tree = grower->tree;
  if (level == grower->forest->depth || count < 2 ||
      !choose_random_cut(grower, node, rows, count)) {
    set_isolation_leaf(grower->forest, tree, node, level, count);
    return;
  }
  const double *column = points_column(grower->points, tree->dimensions[node]);
  int32_t left = partition_at_cut(column, tree->cuts[node], rows, count);
  grow_isolation_node(grower, 2 * node, level + 1, rows, left);
  grow_isolation_node(grower, 2 * node + 1, level + 1, rows + left, count - left);
}

bool iforest_fit(Task *task, Model *model, const Points *points, const MethodSettings *settings) {
  int trees = settings->trees ? settings->trees : DEFAULT_TREES;
  int sample = (int)min_int(points->count, ISOLATION_SAMPLE);
  IsolationForest *forest = begin_isolation_forest(task, model, trees, sample);
  if (!forest) return false;
  for (int d = 0; d < points->dimensions && task_tick(task, points->count); d++) {
    forest->ranges[d] = extent_of(points_column(points, d), (GroupRows){.count = points->count});
  }
  IsolationGrower grower = {
      .forest = forest, .points = points, .random = random_begin(settings->seed)};
  int32_t *rows = all_rows(task, points->count);
  for (int i = 0; rows && i < trees && task_tick(task, (int64_t)sample * 32); i++) {
    random_choose(&grower.random, rows, points->count, sample);
    grower.tree = &forest->trees[i];
    grow_isolation_node(&grower, 1, 0, rows, sample);
  }
  sqlite3_free(rows);
  return task_ok(task);
}

// The chance that a cut would part a point from all the fitted ones, had it been among them. It is
// 0 within their ranges. The point's coordinates are `step` apart.
static double outside_cut_chance(const Model *model, const double *point, int64_t step) {
  const IsolationForest *forest = model->parameters;
  double sum = 0;
  for (int d = 0; d < model->scaler.dimensions; d++, point += step) {
    Extent range = forest->ranges[d];
    double beyond = max_real(range.low - *point, *point - range.high);
    if (beyond > 0) sum += beyond / (beyond + (range.high - range.low));
  }
  return sum / model->scaler.dimensions;
}

// The trees give a new point beyond the fitted ones the path of one at their edge, however far out
// it is. So each step of its path h ends it with the chance q, which leaves (1 - (1 - q)^h) / q.
static double isolation_score(const Model *model, double total_length, const double *point,
                              int64_t step) {
  const IsolationForest *forest = model->parameters;
  double length = total_length / forest->count;
  double chance = outside_cut_chance(model, point, step);
  if (chance > 0) length = -expm1(length * log1p(-chance)) / chance;
  return exp2(-length / forest->unbuilt_lengths[forest->sample]);
}

// Adds the path length of each point of a block, which holds them by column.
OUT_OF_LINE static void walk_isolation_tree(const IsolationTree *restrict tree, int depth,
                                            const double *restrict block, double *restrict totals) {
  for (size_t first = 0; first < FOREST_BLOCK; first += PARALLEL_WALKS) {
    size_t nodes[PARALLEL_WALKS];
    for (size_t i = 0; i < PARALLEL_WALKS; i++) nodes[i] = 1;
    for (int level = 0; level < depth; level++) {
#pragma GCC unroll 8
      for (size_t i = 0; i < PARALLEL_WALKS; i++) {
        size_t dimension = tree->dimensions[nodes[i]];
        double x = block[dimension * FOREST_BLOCK + first + i];
        nodes[i] = 2 * nodes[i] + (x > tree->cuts[nodes[i]]);
      }
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < PARALLEL_WALKS; i++) {
      totals[first + i] += tree->path_lengths[nodes[i] - ((size_t)1 << depth)];
    }
  }
}

void iforest_score_points(Task *task, const Model *model, const Points *points, Scoring out) {
  const IsolationForest *forest = model->parameters;
  double *block =
      task_alloc_zeroed(task, (int64_t)points->dimensions * FOREST_BLOCK, sizeof(double));
  int64_t work = (int64_t)forest->count * FOREST_BLOCK;
  for (int32_t begin = 0; block && begin < points->count && task_tick(task, work);
       begin += FOREST_BLOCK) {
    int size = (int)min_int(FOREST_BLOCK, points->count - begin);
    for (int d = 0; d < points->dimensions; d++) {
      memcpy(block + (ptrdiff_t)d * FOREST_BLOCK, points_column(points, d) + begin,
             (size_t)size * sizeof(double));
    }
    double totals[FOREST_BLOCK] = {0};
    for (int i = 0; i < forest->count; i++) {
      walk_isolation_tree(&forest->trees[i], forest->depth, block, totals);
    }
    for (int i = 0; i < size; i++) {
      out.scores[begin + i] = isolation_score(model, totals[i], block + i, FOREST_BLOCK);
    }
  }
  sqlite3_free(block);
}

double iforest_score_point(const Model *model, const double *point) {
  const IsolationForest *forest = model->parameters;
  double total = 0;
  for (int first = 0; first < forest->count; first += PARALLEL_WALKS) {
    const IsolationTree *trees = forest->trees + first;
    int count = (int)min_int(PARALLEL_WALKS, forest->count - first);
    int nodes[PARALLEL_WALKS];
    for (int i = 0; i < count; i++) nodes[i] = 1;
    for (int level = 0; level < forest->depth; level++) {
      for (int i = 0; i < count; i++) {
        double x = point[trees[i].dimensions[nodes[i]]];
        nodes[i] = 2 * nodes[i] + (x > trees[i].cuts[nodes[i]]);
      }
    }
    for (int i = 0; i < count; i++) total += trees[i].path_lengths[nodes[i] - (1 << forest->depth)];
  }
  return isolation_score(model, total, point, 1);
}

// It is rounded up to thousandths, so that what is stored does not depend on libm.
double iforest_cutoff(Task *task, const Model *model, const Points *points, Scoring scoring) {
  (void)model;
  double fence = upper_fence(quartiles_of(task, scoring.scores, points->count), IFOREST_FENCE);
  double cutoff = cutoff_between(task, points, scoring.scores, LEAST_IFOREST_CUTOFF, fence);
  return ceil(cutoff * 1000) / 1000;
}

// The stored form of an isolation forest. A tree is its nodes in preorder: a cut is its dimension
// and its place, and a leaf is LEAF_MARK and its size less one.
enum { LEAF_MARK = 255 };

// A few bytes can stand for a tree of kilobytes, so this bounds the memory that a fit can ask for.
enum { MAX_STORED_TREES = 256 };

static void encode_isolation_node(const IsolationForest *forest, const IsolationTree *tree,
                                  int node, int level, ByteWriter *writer) {
  if (level == forest->depth || isinf(tree->cuts[node])) {
    int place = (node << (forest->depth - level)) - (1 << forest->depth);
    put_unsigned(writer, LEAF_MARK, 1);
    put_unsigned(writer, tree->leaf_sizes[place] - 1U, 1);
    return;
  }
  put_unsigned(writer, tree->dimensions[node], 1);
  put_double(writer, tree->cuts[node]);
  encode_isolation_node(forest, tree, 2 * node, level + 1, writer);
  encode_isolation_node(forest, tree, 2 * node + 1, level + 1, writer);
}

void iforest_encode(const Model *model, ByteWriter *writer) {
  const IsolationForest *forest = model->parameters;
  assert(forest->count <= MAX_STORED_TREES);
  put_unsigned(writer, (uint64_t)forest->count, 2);
  put_unsigned(writer, (uint64_t)forest->sample, 2);
  put_ranges(writer, forest->ranges, model->scaler.dimensions);
  for (int i = 0; i < forest->count; i++)
    encode_isolation_node(forest, &forest->trees[i], 1, 0, writer);
}

// Returns the points under the node.
static int decode_isolation_node(const Model *model, IsolationTree *tree, int node, int level,
                                 ByteReader *reader) {
  const IsolationForest *forest = model->parameters;
  int mark = (int)take_unsigned(reader, 1);
  if (mark == LEAF_MARK) {
    int size = 1 + (int)take_count(reader, 1, 0, forest->sample - 1);
    set_isolation_leaf(forest, tree, node, level, size);
    return size;
  }
  if (!reader_require(reader, mark < model->scaler.dimensions && level < forest->depth)) return 0;
  tree->dimensions[node] = (uint8_t)mark;
  tree->cuts[node] = take_coordinate(reader);
  int left = decode_isolation_node(model, tree, 2 * node, level + 1, reader);
  int right = decode_isolation_node(model, tree, 2 * node + 1, level + 1, reader);
  return left + right;
}

void iforest_decode(Task *task, Model *model, ByteReader *reader) {
  int trees = (int)take_count(reader, 2, 1, MAX_STORED_TREES);
  int sample = (int)take_count(reader, 2, 2, ISOLATION_SAMPLE);
  IsolationForest *forest = begin_isolation_forest(task, model, trees, sample);
  if (!forest) return;
  take_ranges(reader, forest->ranges, model->scaler.dimensions);
  for (int i = 0; i < trees && !reader->failed && task_tick(task, sample); i++) {
    int points = decode_isolation_node(model, &forest->trees[i], 1, 0, reader);
    reader_require(reader, points == sample);
  }
}

void iforest_describe(const Model *model, sqlite3_str *json) {
  const IsolationForest *forest = model->parameters;
  describe_number(json, "n_trees", forest->count);
  describe_number(json, "sample_size", forest->sample);
}
