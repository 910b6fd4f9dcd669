// Building the neighbour index.
#include "stats/neighbors/index.h"

#include "base/hash_index.h"
#include "stats/order/selection.h"

// A point, to be looked up among the distinct points met so far.
typedef struct {
  const Points *points;
  const int32_t *firsts; // by distinct point: its first copy
  int32_t point;
} WantedPoint;

static bool point_matches(const void *context, int32_t entry) {
  const WantedPoint *wanted = context;
  for (int d = 0; d < wanted->points->dimensions; d++) {
    const double *column = points_column(wanted->points, d);
    if (column[wanted->firsts[entry]] != column[wanted->point]) return false;
  }
  return true;
}

static uint64_t hash_point(const Points *points, int32_t point) {
  uint64_t hash = 0;
  for (int d = 0; d < points->dimensions; d++) {
    double x = points_column(points, d)[point] + 0.0; // -0 becomes 0
    hash = hash_bytes(hash, &x, sizeof x);
  }
  return hash;
}

// Lists the first copy of each distinct point, gives every point its number in that list, and
// returns the list's length.
static int32_t find_distinct(Task *task, const Points *points, int32_t *firsts,
                             int32_t *number_of) {
  HashIndex seen = {0};
  int32_t count = 0;
  for (int32_t point = 0; point < points->count && task_tick(task, 16 + points->dimensions);
       point++) {
    WantedPoint wanted = {points, firsts, point};
    number_of[point] =
        hash_index_add(task, &seen, hash_point(points, point), point_matches, &wanted);
    if (number_of[point] == count) firsts[count++] = point;
  }
  hash_index_end(&seen);
  return count;
}

// The sites' columns are reordered as the tree grows, so that every pass over them is sequential.
typedef struct {
  NeighborIndex *index;
  Points sites;
  int32_t *origins; // by site: its number before the reordering
  int32_t *order;   // room for a number for each point
  double *scratch;  // room for a value for each site
} TreeBuilder;

// Sets the subtree's bounding box, and returns the dimension in which that is widest.
static int measure_box(const TreeBuilder *builder, Subtree tree, int32_t begin, int32_t count) {
  int dimensions = builder->sites.dimensions;
  double *low = subtree_box(builder->index, tree);
  double *high = low + dimensions;
  int widest = 0;
  for (int d = 0; d < dimensions; d++) {
    Extent range = extent_of(points_column(&builder->sites, d), (GroupRows){NULL, begin, count});
    low[d] = range.low;
    high[d] = range.high;
    if (high[d] - low[d] > high[widest] - low[widest]) widest = d;
  }
  return widest;
}

// Fills the builder's `order` with positions among the keys, those of the `left` lowest first.
static void order_by_median(TreeBuilder *builder, const double *keys, int32_t count, int32_t left) {
  Task *task = builder->index->task;
  memcpy(builder->scratch, keys, (size_t)count * sizeof(double));
  double cut = array_at_rank(task, builder->scratch, count, left);
  if (!task_ok(task)) return;

  int32_t ties_to_left = left; // keys equal to the cut fill what the lower keys leave
  for (int32_t i = 0; i < left; i++) ties_to_left -= builder->scratch[i] < cut;
  int32_t next_left = 0;
  int32_t next_right = left;
  for (int32_t i = 0; i < count; i++) {
    bool goes_left = keys[i] < cut;
    if (keys[i] == cut && ties_to_left > 0) {
      goes_left = true;
      ties_to_left--;
    }
    builder->order[goes_left ? next_left : next_right] = i;
    next_left += goes_left;
    next_right += !goes_left;
  }
}

// Puts a run of sites in the builder's `order`, which it spoils.
static void reorder_sites(TreeBuilder *builder, int32_t begin, int32_t count) {
  Task *task = builder->index->task;
  int32_t *order = builder->order;
  for (int d = 0; d < builder->sites.dimensions && task_tick(task, count); d++) {
    double *column = points_column(&builder->sites, d) + begin;
    for (int32_t i = 0; i < count; i++) builder->scratch[i] = column[order[i]];
    memcpy(column, builder->scratch, (size_t)count * sizeof(double));
  }
  if (!task_ok(task)) return;
  for (int32_t i = 0; i < count; i++) order[i] = builder->origins[begin + order[i]];
  memcpy(builder->origins + begin, order, (size_t)count * sizeof(int32_t));
}

static void fill_leaf(const TreeBuilder *builder, int32_t begin, int32_t count) {
  double *tile = site_coordinates(builder->index, begin);
  for (int d = 0; d < builder->sites.dimensions; d++, tile += TILE) {
    const double *column = points_column(&builder->sites, d) + begin;
    for (int i = 0; i < TILE; i++) tile[i] = i < count ? column[i] : INFINITY;
  }
}

static void build_subtree(TreeBuilder *builder, Subtree tree) {
  NeighborIndex *index = builder->index;
  int32_t begin = tree.first_leaf * TILE;
  int32_t count = subtree_sites(index, tree);
  if (!task_tick(index->task, (int64_t)count * index->dimensions)) return;
  int widest = measure_box(builder, tree, begin, count);
  index->present[tree.node] = low_bits(count);
  if (tree.leaves <= 1) {
    fill_leaf(builder, begin, count);
    return;
  }
  const double *keys = points_column(&builder->sites, widest) + begin;
  order_by_median(builder, keys, count, left_subtree(tree).leaves * TILE);
  reorder_sites(builder, begin, count);
  build_subtree(builder, left_subtree(tree));
  build_subtree(builder, right_subtree(tree));
}

// Until now `site_of` has held the numbers from before the reordering.
static void renumber_sites(const TreeBuilder *builder, int32_t points) {
  NeighborIndex *index = builder->index;
  int32_t *new_numbers = builder->order;
  for (int32_t site = 0; site < index->sites && task_tick(index->task, 4); site++) {
    new_numbers[builder->origins[site]] = site;
  }
  for (int32_t point = 0; point < points && task_tick(index->task, 8); point++) {
    int32_t site = new_numbers[index->site_of[point]];
    index->site_of[point] = site;
    index->copies[site]++;
  }
}

bool neighbor_index_build(NeighborIndex *index, Task *task, const Points *points) {
  *index = (NeighborIndex){.task = task, .dimensions = points->dimensions};
  index->site_of = arena_alloc(task, points->count, sizeof(int32_t));
  TreeBuilder builder = {.index = index, .order = task_alloc(task, points->count, sizeof(int32_t))};
  if (!builder.order) return false;
  index->sites = find_distinct(task, points, builder.order, index->site_of);
  index->leaves = (index->sites + TILE - 1) / TILE;
  int64_t nodes = (int64_t)2 * index->leaves;
  int64_t coordinates = (int64_t)index->leaves * TILE * index->dimensions;
  index->copies = arena_alloc_zeroed(task, index->sites, sizeof(int32_t));
  index->tiles = arena_alloc(task, coordinates, sizeof(double));
  index->boxes = arena_alloc(task, nodes * 2 * index->dimensions, sizeof(double));
  index->present = arena_alloc(task, nodes, sizeof(uint32_t));

  ArenaMark mark = arena_mark(task);
  GroupRows firsts = {.rows = builder.order, .count = index->sites};
  points_subset(task, &builder.sites, points, firsts);
  builder.origins = arena_rows(task, index->sites);
  builder.scratch = arena_alloc(task, index->sites, sizeof(double));
  build_subtree(&builder, whole_tree(index));
  renumber_sites(&builder, points->count);
  arena_release(task, mark);
  sqlite3_free(builder.order);
  return task_ok(task);
}
