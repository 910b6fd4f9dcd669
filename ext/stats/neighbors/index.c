// Building the neighbour index.
#include "stats/neighbors/index.h"

#include "base/hash.h"
#include "stats/order/selection.h"

static bool points_coincide(const Points *points, int32_t a, int32_t b) {
  for (int d = 0; d < points->dimensions; d++) {
    if (points_column(points, d)[a] != points_column(points, d)[b]) return false;
  }
  return true;
}

// Lists the first point at each place, and gives every point its place in that list.
static int32_t find_distinct(Task *task, const Points *points, int32_t *firsts, int32_t *place_of) {
  int64_t size = 16;
  while (size < points->count + (int64_t)points->count / 2) size *= 2;
  int32_t *slots = task_alloc_zeroed(task, size, sizeof *slots), count = 0;
  for (int32_t point = 0;
       slots && point < points->count && task_tick(task, 16 + points->dimensions); point++) {
    uint64_t hash = 0;
    for (int d = 0; d < points->dimensions; d++) {
      double x = points_column(points, d)[point] + 0.0; // -0 becomes 0
      hash = hash_bytes(hash, &x, sizeof x);
    }
    int32_t *slot;
    while (*(slot = &slots[hash++ & (uint64_t)(size - 1)]) &&
           !points_coincide(points, firsts[*slot - 1], point)) {
    }
    if (!*slot) {
      firsts[count] = point;
      *slot = ++count;
    }
    place_of[point] = *slot - 1;
  }
  sqlite3_free(slots);
  return count;
}

// The sites' columns are reordered as the tree grows, so that every pass over them is sequential.
typedef struct {
  NeighborIndex *index;
  Points sites;
  int32_t *origins; // by site: its place before the reordering
  int32_t *moves;
  double *scratch;
} TreeBuilder;

// Returns the dimension in which the box is widest.
static int measure_box(const TreeBuilder *builder, Subtree tree, int32_t begin, int32_t count) {
  int dimensions = builder->sites.dimensions, widest = 0;
  double *low = subtree_box(builder->index, tree), *high = low + dimensions;
  for (int d = 0; d < dimensions; d++) {
    const double *column = points_column(&builder->sites, d) + begin;
    double least = INFINITY, greatest = -INFINITY;
    for (int32_t i = 0; i < count; i++) {
      least = min_real(least, column[i]);
      greatest = max_real(greatest, column[i]);
    }
    low[d] = least;
    high[d] = greatest;
    if (greatest - least > high[widest] - low[widest]) widest = d;
  }
  return widest;
}

// Moves the `left` sites that are lowest in a dimension to the front.
static void split_sites(TreeBuilder *builder, int32_t begin, int32_t count, int32_t left,
                        int dimension) {
  Task *task = builder->index->task;
  const double *keys = points_column(&builder->sites, dimension) + begin;
  Selection selection;
  selection_begin(&selection, task, memcpy(builder->scratch, keys, (size_t)count * sizeof(double)),
                  count);
  double cut = selection_at(&selection, left);
  int32_t ties_left = left, next_left = 0, next_right = left, *moves = builder->moves;
  if (!task_ok(task)) return;
  for (int32_t i = 0; i < left; i++) ties_left -= builder->scratch[i] < cut;
  for (int32_t i = 0; i < count; i++) {
    bool goes_left = keys[i] == cut ? ties_left-- > 0 : keys[i] < cut;
    moves[goes_left ? next_left : next_right] = i;
    next_left += goes_left;
    next_right += !goes_left;
  }
  for (int d = 0; d < builder->sites.dimensions && task_tick(task, count); d++) {
    double *column = points_column(&builder->sites, d) + begin;
    for (int32_t i = 0; i < count; i++) builder->scratch[i] = column[moves[i]];
    memcpy(column, builder->scratch, (size_t)count * sizeof(double));
  }
  for (int32_t i = 0; i < count; i++) moves[i] = builder->origins[begin + moves[i]];
  memcpy(builder->origins + begin, moves, (size_t)count * sizeof(int32_t));
}

static void build_subtree(TreeBuilder *builder, Subtree tree) {
  NeighborIndex *index = builder->index;
  int32_t begin = tree.first_leaf * TILE,
          count = (int32_t)min_int((int64_t)tree.leaves * TILE, index->sites - begin);
  if (!task_tick(index->task, (int64_t)count * index->dimensions)) return;
  int widest = measure_box(builder, tree, begin, count);
  index->present[tree.node] = low_bits(count);
  if (tree.leaves > 1) {
    split_sites(builder, begin, count, left_subtree(tree).leaves * TILE, widest);
    build_subtree(builder, left_subtree(tree));
    build_subtree(builder, right_subtree(tree));
    return;
  }
  double *tile = site_place(index, begin);
  for (int d = 0; d < index->dimensions; d++) {
    for (int i = 0; i < TILE; i++) {
      *tile++ = i < count ? points_column(&builder->sites, d)[begin + i] : INFINITY;
    }
  }
}

static void grow_index(TreeBuilder *builder, const Points *points) {
  NeighborIndex *index = builder->index;
  Task *task = index->task;
  index->sites = find_distinct(task, points, builder->moves, index->site_of);
  index->leaves = (index->sites + TILE - 1) / TILE;
  points_subset(task, &builder->sites, points, (GroupRows){builder->moves, 0, index->sites});
  builder->origins = all_rows(task, index->sites);
  builder->scratch = task_alloc(task, index->sites, sizeof(double));
  index->copies = task_alloc_zeroed(task, index->sites, sizeof(int32_t));
  index->tiles = task_alloc(task, builder->sites.stride * index->dimensions, sizeof(double));
  index->boxes = task_alloc(task, (int64_t)4 * index->leaves * index->dimensions, sizeof(double));
  index->present = task_alloc(task, (int64_t)2 * index->leaves, sizeof(uint32_t));
  build_subtree(builder, (Subtree){0, 0, index->leaves});
  for (int32_t site = 0; site < index->sites && task_tick(task, 4); site++) {
    builder->moves[builder->origins[site]] = site;
  }
  for (int32_t point = 0; point < points->count && task_tick(task, 8); point++) {
    index->copies[index->site_of[point] = builder->moves[index->site_of[point]]]++;
  }
}

bool neighbor_index_build(NeighborIndex *index, Task *task, const Points *points) {
  *index = (NeighborIndex){task, .dimensions = points->dimensions,
                           .site_of = task_alloc(task, points->count, sizeof(int32_t))};
  TreeBuilder builder = {index, .moves = task_alloc(task, points->count, sizeof(int32_t))};
  if (builder.moves) grow_index(&builder, points);
  sqlite3_free(builder.sites.values);
  sqlite3_free(builder.origins);
  sqlite3_free(builder.moves);
  sqlite3_free(builder.scratch);
  return task_ok(task);
}

void neighbor_index_end(NeighborIndex *index) {
  sqlite3_free(index->site_of);
  sqlite3_free(index->copies);
  sqlite3_free(index->tiles);
  sqlite3_free(index->boxes);
  sqlite3_free(index->present);
}
