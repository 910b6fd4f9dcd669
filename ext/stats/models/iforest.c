// The isolation forest of Liu, Ting and Zhou (2008): random cuts isolate an outlier in few steps.
// The score is 2^(-mean steps / the steps expected among as many points).
#include "base/random.h"
#include "stats/models/method.h"
#include "stats/regression/factor.h"

enum { TREE_SAMPLE = 256, TREES_AT_ONCE = 128, FOREST_BLOCK = 128 };

// A complete binary tree with the root at 1, so that a walk has no branches. Where it stopped
// growing, every point goes left.
typedef struct {
  double cuts[TREE_SAMPLE], steps[TREE_SAMPLE]; // by node, and by leaf
  int32_t dimensions[TREE_SAMPLE];
} IsolationTree;

typedef struct {
  const Points *points;
  Random random;
  int depth;
} Forester;

// The mean length of a failed search in a binary search tree.
static double expected_steps(int32_t count) {
  if (count <= 2) return (double)max_int(count - 1, 0);
  return 2 * (log(count - 1) + 0.5772156649015329) - 2.0 * (count - 1) / count;
}

// Picks among the dimensions in which the rows differ; false if there is none.
static bool choose_cut(Forester *forester, const int32_t *rows, int32_t count, IsolationTree *tree,
                       int node) {
  int32_t untried[MAX_MODEL_COLUMNS];
  int left = forester->points->dimensions;
  for (int d = 0; d < left; d++) untried[d] = d;
  for (int32_t *next = untried; left > 0; next++, left--) {
    random_choose(&forester->random, next, left, 1);
    const double *column = points_column(forester->points, *next);
    double low = INFINITY, high = -INFINITY;
    for (int32_t i = 0; i < count; i++) {
      low = min_real(low, column[rows[i]]);
      high = max_real(high, column[rows[i]]);
    }
    if (low >= high) continue;
    double cut = low + random_share(&forester->random) * (high - low);
    tree->dimensions[node] = *next;
    tree->cuts[node] = cut < high ? cut : low;
    return true;
  }
  return false;
}

static void grow_tree(Forester *forester, IsolationTree *tree, int node, int level, int32_t *rows,
                      int32_t count) {
  if (level == forester->depth || count < 2 || !choose_cut(forester, rows, count, tree, node)) {
    for (int below = level; below < forester->depth; below++, node *= 2) {
      tree->dimensions[node] = 0;
      tree->cuts[node] = INFINITY;
    }
    tree->steps[node - (1 << forester->depth)] = level + expected_steps(count);
    return;
  }
  const double *column = points_column(forester->points, tree->dimensions[node]);
  int32_t left = 0;
  for (int32_t i = 0; i < count; i++) {
    int32_t row = rows[i];
    rows[i] = rows[left];
    rows[left] = row;
    left += column[row] <= tree->cuts[node];
  }
  grow_tree(forester, tree, 2 * node, level + 1, rows, left);
  grow_tree(forester, tree, 2 * node + 1, level + 1, rows + left, count - left);
}

// `block` holds FOREST_BLOCK points by column. A few walk at a time, in registers, so that none
// waits on its own loads.
static void walk_tree(const IsolationTree *restrict tree, int depth, const double *restrict block,
                      double *restrict steps) {
  enum { WALKERS = 8 };
  for (size_t first = 0; first < FOREST_BLOCK; first += WALKERS) {
    size_t nodes[WALKERS] = {1, 1, 1, 1, 1, 1, 1, 1};
    for (int level = 0; level < depth; level++) {
#pragma GCC unroll 8
      for (size_t i = 0; i < WALKERS; i++) {
        double x = block[(size_t)tree->dimensions[nodes[i]] * FOREST_BLOCK + first + i];
        nodes[i] = 2 * nodes[i] + (x > tree->cuts[nodes[i]]);
      }
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < WALKERS; i++)
      steps[first + i] += tree->steps[nodes[i] - ((size_t)1 << depth)];
  }
}

static void walk_forest(Task *task, const Forester *forester, const IsolationTree *trees, int count,
                        double *block, double *totals) {
  const Points *points = forester->points;
  for (int32_t begin = 0; begin < points->count && task_tick(task, (int64_t)count * FOREST_BLOCK);
       begin += FOREST_BLOCK) {
    size_t size = (size_t)min_int(FOREST_BLOCK, points->count - begin);
    for (int d = 0; d < points->dimensions; d++) {
      memcpy(block + (ptrdiff_t)d * FOREST_BLOCK, points_column(points, d) + begin,
             size * sizeof(double));
    }
    double steps[FOREST_BLOCK] = {0};
    for (int i = 0; i < count; i++) walk_tree(&trees[i], forester->depth, block, steps);
    for (size_t i = 0; i < size; i++) totals[(size_t)begin + i] += steps[i];
  }
}

void score_iforest(Task *task, const Points *points, const MethodSettings *settings, Scoring *out) {
  int32_t sample = (int32_t)min_int(points->count, TREE_SAMPLE);
  Forester forester = {points, random_begin(settings->seed), 1};
  while (1 << forester.depth < sample) forester.depth++;
  int32_t *rows = all_rows(task, points->count);
  IsolationTree *trees = task_alloc(task, min_int(settings->trees, TREES_AT_ONCE), sizeof *trees);
  double *block =
      task_alloc_zeroed(task, (int64_t)points->dimensions * FOREST_BLOCK, sizeof(double));
  memset(out->scores, 0, (size_t)points->count * sizeof(double));
  for (int done = 0; block && done < settings->trees; done += TREES_AT_ONCE) {
    int count = (int)min_int(settings->trees - done, TREES_AT_ONCE);
    for (int i = 0; i < count && task_tick(task, (int64_t)sample * 32); i++) {
      random_choose(&forester.random, rows, points->count, sample);
      grow_tree(&forester, &trees[i], 1, 0, rows, sample);
    }
    walk_forest(task, &forester, trees, count, block, out->scores);
  }
  double expected = settings->trees * expected_steps(sample);
  for (int32_t i = 0; i < points->count && task_tick(task, 4); i++) {
    out->scores[i] = exp2(-out->scores[i] / expected);
  }
  out->threshold = 0.6;
  sqlite3_free(rows);
  sqlite3_free(trees);
  sqlite3_free(block);
}
