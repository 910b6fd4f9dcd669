// Searching the neighbour index. Every distance sums its dimensions in the same order, so the bound
// that a box gives is never above the distance of a site inside it.
#include "stats/neighbors/index.h"

#include "stats/neighbors/screen.h"

// From this many dimensions on, a search meets most leaves. Then it screens them, and goes down the
// tree for several home leaves at once, so that each leaf is fetched from memory less often.
enum { MANY_DIMENSIONS = 10, MANY_HOMES = 32 };

double site_distance(const NeighborIndex *index, int32_t a, int32_t b) {
  const double *x = site_place(index, a), *y = site_place(index, b);
  double sum = 0;
  for (int d = 0; d < index->dimensions; d++, x += TILE, y += TILE) sum += (*x - *y) * (*x - *y);
  return sum;
}

static inline double squared_gap(double low, double high, double other_low, double other_high) {
  double gap = max_real(max_real(low - other_high, other_low - high), 0);
  return gap * gap;
}

// From a node's box to the box between two corners, whose coordinates are `step` apart.
static inline double box_distance(const NeighborIndex *index, Subtree tree, const double *low,
                                  const double *high, int step) {
  const double *box = subtree_box(index, tree);
  double sum = 0;
  for (int d = 0; d < index->dimensions; d++, low += step, high += step) {
    sum += squared_gap(box[d], box[index->dimensions + d], *low, *high);
  }
  return sum;
}

static inline void replace_farthest(Neighbor *heap, int count, Neighbor neighbor) {
  int hole = 0;
  for (int child = 1; child < count; hole = child, child = 2 * hole + 1) {
    child += heap[min_int(child + 1, count - 1)].distance > heap[child].distance;
    if (heap[child].distance <= neighbor.distance) break;
    heap[hole] = heap[child];
  }
  heap[hole] = neighbor;
}

void neighbor_heap_pop(Neighbor *heap, int *count) {
  --*count;
  replace_farthest(heap, *count, heap[*count]);
}

// The sites of one leaf, which look for their neighbours together.
typedef struct {
  const double *tile;
  uint32_t members;
  Neighbor *heaps;     // k for each site
  double bounds[TILE]; // the farthest in each heap; below 0 for padding
} HomeLeaf;

typedef struct {
  const NeighborIndex *index;
  int k;
  NearestVisitor *visit;
  void *context;
  Neighbor *heaps;
  Subtree home;
  HomeLeaf homes[MANY_HOMES];
  Screen screen;
  RoughTile *rough; // of each home leaf, and last of the leaf in hand; NULL in few dimensions
} NearestSearch;

// A bit for each of a tile's distances that is below its bound.
static inline uint32_t bits_below(const double *distances, const double *bounds,
                                  ptrdiff_t bound_step) {
  uint64_t bits = 0;
  for (int64_t i = 0; i < TILE; i++) bits |= (uint64_t)(distances[i] < bounds[i * bound_step]) << i;
  return (uint32_t)bits;
}

// Clears the lowest bit and gives its place, by a de Bruijn sequence that compilers know.
static inline int take_lowest_bit(uint32_t *bits) {
  static const unsigned char places[] = {0,  1,  28, 2,  29, 14, 24, 3,  30, 22, 20,
                                         15, 25, 17, 4,  8,  31, 27, 13, 23, 21, 19,
                                         16, 7,  26, 12, 18, 6,  11, 5,  10, 9};
  int place = places[(*bits & (0 - *bits)) * 0x077CB531U >> 27];
  *bits &= *bits - 1;
  return place;
}

// The sites of a home leaf for which a box is near enough to matter.
VECTORIZED static uint32_t sites_in_reach(const HomeLeaf *home, const double *box, int dimensions) {
  const double *tile = home->tile;
  double sums[TILE] = {0};
  for (int d = 0; d < dimensions; d++, tile += TILE) {
    double low = box[d], high = box[dimensions + d];
    for (int i = 0; i < TILE; i++) {
      double gap = tile[i] - min_real(max_real(tile[i], low), high);
      sums[i] += gap * gap;
    }
  }
  return bits_below(sums, home->bounds, 1);
}

VECTORIZED static void offer_leaf(const NearestSearch *search, HomeLeaf *home, uint32_t askers,
                                  int32_t leaf) {
  const double *tile = site_place(search->index, leaf * TILE);
  while (askers) {
    int asker = take_lowest_bit(&askers);
    Neighbor *heap = home->heaps + (ptrdiff_t)asker * search->k;
    double distances[TILE];
    tile_distances(distances, tile, TILE, home->tile + asker, TILE, search->index->dimensions);
    for (uint32_t nearer = bits_below(distances, &home->bounds[asker], 0); nearer;) {
      int i = take_lowest_bit(&nearer);
      if (distances[i] >= heap->distance) continue;
      replace_farthest(heap, search->k, (Neighbor){distances[i], leaf * TILE + i});
      home->bounds[asker] = heap->distance;
    }
  }
}

// `homes` has a bit for each home leaf that is still interested.
static void search_leaf(NearestSearch *search, Subtree tree, uint32_t homes) {
  const NeighborIndex *index = search->index;
  RoughTile *rough = search->rough;
  if (rough) {
    roughen_tile(&search->screen, site_place(index, tree.first_leaf * TILE), &rough[MANY_HOMES]);
  }
  while (homes && task_tick(index->task, (int64_t)TILE * (index->dimensions + search->k))) {
    int i = take_lowest_bit(&homes);
    HomeLeaf *home = &search->homes[i];
    uint32_t askers =
        rough ? screen_tiles(&search->screen, &rough[i], home->bounds, &rough[MANY_HOMES])
              : sites_in_reach(home, subtree_box(index, tree), index->dimensions);
    if (askers) offer_leaf(search, home, askers & home->members, tree.first_leaf);
  }
}

static void search_subtree(NearestSearch *search, Subtree tree, uint32_t homes) {
  const NeighborIndex *index = search->index;
  if (tree.leaves <= 1) {
    search_leaf(search, tree, homes);
    return;
  }
  for (uint32_t rest = homes; rest;) {
    int i = take_lowest_bit(&rest);
    homes ^=
        (uint32_t)!sites_in_reach(&search->homes[i], subtree_box(index, tree), index->dimensions)
        << i;
  }
  if (!homes || !task_ok(index->task)) return;
  Subtree left = left_subtree(tree), right = right_subtree(tree);
  const double *low = subtree_box(index, search->home), *high = low + index->dimensions;
  double lead = box_distance(index, right, low, high, 1) - box_distance(index, left, low, high, 1);
  bool left_first = lead > 0 || (lead == 0 && search->home.first_leaf < right.first_leaf);
  search_subtree(search, left_first ? left : right, homes);
  search_subtree(search, left_first ? right : left, homes);
}

static void search_from(NearestSearch *search, Subtree home) {
  const NeighborIndex *index = search->index;
  int32_t first = home.first_leaf * TILE,
          count = (int32_t)min_int((int64_t)home.leaves * TILE, index->sites - first);
  search->home = home;
  if (search->rough) screen_begin(&search->screen, subtree_box(index, home), index->dimensions);
  uint32_t homes = 0;
  for (int leaf = 0; leaf < home.leaves; leaf++) {
    homes |= UINT32_C(1) << leaf;
    HomeLeaf *own = &search->homes[leaf];
    *own = (HomeLeaf){site_place(index, first + leaf * TILE), low_bits(count - leaf * TILE),
                      .heaps = search->heaps + (ptrdiff_t)leaf * TILE * search->k};
    for (int i = 0; i < TILE; i++) own->bounds[i] = own->members >> i & 1 ? INFINITY : -1;
    if (search->rough) roughen_tile(&search->screen, own->tile, &search->rough[leaf]);
  }
  for (int i = 0; i < count * search->k; i++) search->heaps[i] = (Neighbor){INFINITY, 0};
  search_subtree(search, (Subtree){0, 0, index->leaves}, homes);
  for (int i = 0; i < count && task_ok(index->task); i++) {
    search->visit(search->context, first + i, search->heaps + (ptrdiff_t)i * search->k, search->k);
  }
}

static void search_from_all(NearestSearch *search, Subtree tree, int most_homes) {
  if (!task_ok(search->index->task)) return;
  if (tree.leaves <= most_homes) {
    search_from(search, tree);
  } else {
    search_from_all(search, left_subtree(tree), most_homes);
    search_from_all(search, right_subtree(tree), most_homes);
  }
}

void visit_nearest(const NeighborIndex *index, int k, NearestVisitor *visit, void *context) {
  Task *task = index->task;
  int homes = index->dimensions >= MANY_DIMENSIONS ? (int)min_int(MANY_HOMES, index->leaves) : 1;
  NearestSearch search = {index, k, visit, context,
                          .heaps = task_alloc(task, (int64_t)homes * TILE * k, sizeof(Neighbor))};
  if (homes > 1) search.rough = task_alloc(task, MANY_HOMES + 1, sizeof(RoughTile));
  if (search.heaps) search_from_all(&search, (Subtree){0, 0, index->leaves}, homes);
  sqlite3_free(search.heaps);
  sqlite3_free(search.rough);
}

typedef struct {
  NeighborIndex *index;
  const double *place;
  double past; // the least distance that is too far
  bool remove;
  int32_t *out;
} RangeSearch;

VECTORIZED static uint32_t leaf_within(const RangeSearch *search, int32_t leaf) {
  double distances[TILE];
  tile_distances(distances, site_place(search->index, leaf * TILE), TILE, search->place, TILE,
                 search->index->dimensions);
  return bits_below(distances, &search->past, 0);
}

static void collect_within(RangeSearch *search, Subtree tree) {
  NeighborIndex *index = search->index;
  uint32_t *present = &index->present[tree.node];
  if (!*present || !task_tick(index->task, index->dimensions)) return;
  if (box_distance(index, tree, search->place, search->place, TILE) >= search->past) return;
  if (tree.leaves > 1) {
    Subtree left = left_subtree(tree), right = right_subtree(tree);
    collect_within(search, left);
    collect_within(search, right);
    *present = index->present[left.node] | index->present[right.node];
    return;
  }
  uint32_t found = *present & leaf_within(search, tree.first_leaf);
  if (search->remove) *present &= ~found;
  while (found) *search->out++ = tree.first_leaf * TILE + take_lowest_bit(&found);
}

int32_t sites_within(NeighborIndex *index, int32_t site, double distance, bool remove,
                     int32_t *out) {
  RangeSearch search = {index, site_place(index, site), nextafter(distance, INFINITY), remove, out};
  collect_within(&search, (Subtree){0, 0, index->leaves});
  return (int32_t)(search.out - out);
}
