// A B+ tree. Leaves are short sorted arrays; a branch keeps each child's greatest value and the
// running count of values. Sums are recomputed from the values, never adjusted, so none drifts.
#include "stats/order/frame.h"

enum { LEAF_CAPACITY = 128, BRANCH_CAPACITY = 16 };

// A split takes at least 4 splits of the level below, so 2^63 insertions stay under this.
enum { MAX_SET_HEIGHT = 32 };

// A node at height 0 is a leaf, and any other is a branch.
typedef struct SetNode {
  int size;         // of values in a leaf, or of children in a branch
  double sum_scale; // what `sum` was computed with; 0 when it is stale
  Wide sum;
  union {
    double keys[LEAF_CAPACITY]; // infinity where unused
    struct {
      double branch_keys[BRANCH_CAPACITY]; // reached through `keys`
      int32_t rank_ends[BRANCH_CAPACITY];  // [i] counts the values under children 0 to i
      struct SetNode *children[BRANCH_CAPACITY];
    };
  };
} SetNode;

static int node_capacity(int height) { return height ? BRANCH_CAPACITY : LEAF_CAPACITY; }
static double greatest_key(const SetNode *node) { return node->keys[node->size - 1]; }

static int32_t rank_before(const SetNode *branch, int child) {
  return child > 0 ? branch->rank_ends[child - 1] : 0;
}

static int32_t values_under(const SetNode *node, int height) {
  return height ? rank_before(node, node->size) : node->size;
}

// Compares x with the last key of each of `probes` blocks of `stride` keys, and counts the keys in
// the blocks that are wholly below it.
static inline size_t strides_below(const double *keys, size_t stride, size_t probes, double x) {
  size_t below = 0;
  for (size_t i = 1; i <= probes; i++) below += keys[i * stride - 1] < x;
  return below * stride;
}

// How many keys are below x. Random keys would mispredict every branch and bisection would wait on
// each load in turn, so this takes up to three rounds of independent comparisons.
static inline int keys_below(const SetNode *node, double x) {
  size_t below = 0;
  if (node->size > 16) below += strides_below(node->keys, 16, LEAF_CAPACITY / 16 - 1, x);
  if (node->size > 4) below += strides_below(node->keys + below, 4, 3, x);
  return (int)(below + strides_below(node->keys + below, 1, 4, x));
}

// Runs over every entry, so that it compiles to a few vector instructions.
static inline void shift_ranks(SetNode *branch, int from_child, int32_t change) {
  for (int i = 0; i < BRANCH_CAPACITY; i++) branch->rank_ends[i] += i >= from_child ? change : 0;
}

// Moves the entries of `from`, from `begin` on, to `to` at index `at`. The sizes stay as they are.
static inline void move_entries(SetNode *to, int at, const SetNode *from, int begin, int height) {
  size_t count = (size_t)(from->size - begin);
  memmove(to->keys + at, from->keys + begin, count * sizeof(double));
  if (height) memmove(to->children + at, from->children + begin, count * sizeof(SetNode *));
}

// Rebuilds all that follows from a node's entries, after their number changed.
static void refresh_node(SetNode *node, int height) {
  node->sum_scale = 0;
  for (int i = node->size; i < node_capacity(height); i++) node->keys[i] = INFINITY;
  for (int i = 0; height && i < node->size; i++) {
    node->keys[i] = greatest_key(node->children[i]);
    node->rank_ends[i] = rank_before(node, i) + values_under(node->children[i], height - 1);
  }
}

static SetNode *new_node(Task *task, int height) {
  SetNode *node = task_alloc_zeroed(task, 1, sizeof *node);
  if (node) refresh_node(node, height);
  return node;
}

OUT_OF_LINE static bool split_child(Task *task, SetNode *branch, int height, int index) {
  SetNode *left = branch->children[index];
  SetNode *right = new_node(task, height - 1);
  if (!right) return false;
  int kept = left->size / 2;
  move_entries(right, 0, left, kept, height - 1);
  right->size = left->size - kept;
  left->size = kept;
  refresh_node(left, height - 1);
  refresh_node(right, height - 1);
  move_entries(branch, index + 2, branch, index + 1, height);
  branch->children[index + 1] = right;
  branch->size++;
  refresh_node(branch, height);
  return true;
}

// Folds a small child into a neighbour, if it is empty or they leave room to spare.
OUT_OF_LINE static void merge_child(SetNode *branch, int height, int index) {
  if (branch->size == 1) {
    if (branch->children[0]->size > 0) return;
    sqlite3_free(branch->children[0]);
    branch->size = 0;
    refresh_node(branch, height);
    return;
  }
  int first = index > 0 ? index - 1 : 0;
  SetNode *left = branch->children[first];
  SetNode *right = branch->children[first + 1];
  bool roomy = left->size + right->size <= node_capacity(height - 1) * 3 / 4;
  if (!roomy && branch->children[index]->size > 0) return;
  move_entries(left, left->size, right, 0, height - 1);
  left->size += right->size;
  refresh_node(left, height - 1);
  sqlite3_free(right);
  move_entries(branch, first + 1, branch, first + 2, height);
  branch->size--;
  refresh_node(branch, height);
}

// The way to the first value that is at least x: a node and an entry of it at each height.
typedef struct {
  SetNode *nodes[MAX_SET_HEIGHT + 1];
  int entries[MAX_SET_HEIGHT + 1];
} SetPath;

static inline void find_path(const OrderedSet *set, double x, SetPath *path) {
  SetNode *node = set->root;
  for (int height = set->height; height > 0; height--) {
    int index = (int)min_int(keys_below(node, x), node->size - 1);
    path->nodes[height] = node;
    path->entries[height] = index;
    node = node->children[index];
  }
  path->nodes[0] = node;
  path->entries[0] = keys_below(node, x);
}

// Splits the topmost of the full nodes at the end of a path.
OUT_OF_LINE static bool split_on_path(OrderedSet *set, Task *task, const SetPath *path) {
  int height = 1;
  while (height <= set->height && path->nodes[height]->size == BRANCH_CAPACITY) height++;
  if (height <= set->height) {
    return split_child(task, path->nodes[height], height, path->entries[height]);
  }
  SetNode *root = new_node(task, height);
  if (!root) return false;
  root->children[0] = set->root;
  root->size = 1;
  *set = (OrderedSet){root, height};
  return split_child(task, root, height, 0);
}

static inline void insert_on_path(const OrderedSet *set, const SetPath *path, double x) {
  for (int height = set->height; height > 0; height--) {
    SetNode *branch = path->nodes[height];
    int index = path->entries[height];
    branch->keys[index] = max_real(branch->keys[index], x);
    branch->sum_scale = 0;
    shift_ranks(branch, index, 1);
  }
  SetNode *leaf = path->nodes[0];
  move_entries(leaf, path->entries[0] + 1, leaf, path->entries[0], 0);
  leaf->keys[path->entries[0]] = x;
  leaf->size++;
  leaf->sum_scale = 0;
}

static inline void remove_on_path(OrderedSet *set, const SetPath *path) {
  SetNode *child = path->nodes[0];
  move_entries(child, path->entries[0], child, path->entries[0] + 1, 0);
  child->size--;
  child->keys[child->size] = INFINITY;
  child->sum_scale = 0;
  for (int height = 1; height <= set->height; height++) {
    SetNode *branch = path->nodes[height];
    int index = path->entries[height];
    branch->sum_scale = 0;
    shift_ranks(branch, index, -1);
    if (child->size > 0) branch->keys[index] = greatest_key(child);
    if (child->size < node_capacity(height - 1) / 4) merge_child(branch, height, index);
    child = branch;
  }
  // A root with one child gives way to it.
  for (; set->height > 0 && set->root->size == 1; set->height--) {
    SetNode *root = set->root;
    set->root = root->children[0];
    sqlite3_free(root);
  }
}

// Splits nodes until the leaf where x belongs has room for it. False on failure.
static inline bool find_path_with_room(OrderedSet *set, Task *task, double x, SetPath *path) {
  for (;;) {
    find_path(set, x, path);
    if (path->nodes[0]->size < LEAF_CAPACITY) return true;
    if (!split_on_path(set, task, path)) return false;
  }
}

void ordered_set_exchange(OrderedSet *set, Task *task, double leaving, double entering) {
  if (!set->root) set->root = new_node(task, 0);
  if (!set->root) return;
  bool enters = !isnan(entering);
  bool leaves = !isnan(leaving);
  SetPath in, out;
  if (enters && !find_path_with_room(set, task, entering, &in)) return;
  if (leaves) find_path(set, leaving, &out);
  if (enters) insert_on_path(set, &in, entering);
  if (enters && leaves) {
    // An insertion earlier in the same leaf has moved the leaving value up by one.
    bool moved = (in.nodes[0] == out.nodes[0]) & (entering < leaving);
    out.entries[0] += moved;
  }
  if (leaves) remove_on_path(set, &out);
}

static void free_node(SetNode *node, int height) {
  for (int i = 0; height && i < node->size; i++) free_node(node->children[i], height - 1);
  sqlite3_free(node);
}

void ordered_set_clear(OrderedSet *set) {
  if (set->root) free_node(set->root, set->height);
  *set = (OrderedSet){0};
}

void ordered_set_find_run(const OrderedSet *set, int64_t rank, SortedRun *run) {
  const SetNode *node = set->root;
  int64_t first_rank = 0;
  for (int height = set->height; height > 0; height--) {
    // A window asks for the same ranks row after row, so here branches predict well.
    int index = 0;
    while (node->rank_ends[index] <= rank - first_rank) index++;
    first_rank += rank_before(node, index);
    node = node->children[index];
  }
  *run = (SortedRun){node->keys, first_rank, node->size};
}

int64_t ordered_set_count_below(const OrderedSet *set, double x) {
  SetPath path;
  find_path(set, x, &path);
  int64_t below = path.entries[0];
  for (int height = 1; height <= set->height; height++) {
    below += rank_before(path.nodes[height], path.entries[height]);
  }
  return below;
}

// Sums the values in a range under a node, none of which is below `least`. A node that lies wholly
// in the range keeps its sum for the next call.
static RangeSum sum_under(SetNode *node, int height, double least, double low, double high,
                          double scale) {
  bool all_in_range = !(least < low || greatest_key(node) > high);
  RangeSum range = {0};
  if (height == 0) range = range_sum(node->keys, node->size, low, high, scale);
  for (int i = 0; height > 0 && i < node->size; i++) {
    double child_least = i > 0 ? node->keys[i - 1] : least;
    double child_greatest = node->keys[i];
    if (child_least > high) break;
    if (child_greatest < low) continue;
    SetNode *child = node->children[i];
    RangeSum part = {node->rank_ends[i] - rank_before(node, i), child->sum};
    bool straddles = child_least < low || child_greatest > high;
    if (straddles || child->sum_scale != scale) {
      part = sum_under(child, height - 1, child_least, low, high, scale);
    }
    range.count += part.count;
    range.sum = wide_add(range.sum, part.sum);
  }
  if (all_in_range) {
    node->sum = range.sum;
    node->sum_scale = scale;
  }
  return range;
}

RangeSum ordered_set_sum(OrderedSet *set, double low, double high, double scale) {
  return sum_under(set->root, set->height, -INFINITY, low, high, scale);
}
