// Searching the neighbour index. Every distance sums its dimensions in the same order, so the bound
// that a box gives is never above the distance of a site inside it.
#include "stats/neighbors/index.h"

#include "stats/scale.h"

// A *home* leaf is one whose sites are looking for their neighbours. From MANY_DIMENSIONS on, a
// search meets most leaves. Then it screens them, and goes down the tree for up to MANY_HOMES home
// leaves at once, so that each leaf is fetched from memory less often.
enum { MANY_DIMENSIONS = 10, MANY_HOMES = 32 };

double site_distance(const NeighborIndex *index, int32_t a, int32_t b) {
  const double *x = site_coordinates(index, a);
  const double *y = site_coordinates(index, b);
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

// Puts a neighbour in place of the heap's root, and sifts it down.
static inline void replace_farthest(Neighbor *heap, int count, Neighbor neighbor) {
  int hole = 0;
  for (int child = 1; child < count; child = 2 * hole + 1) {
    int sibling = (int)min_int(child + 1, count - 1);
    child += heap[sibling].distance > heap[child].distance;
    if (heap[child].distance <= neighbor.distance) break;
    heap[hole] = heap[child];
    hole = child;
  }
  heap[hole] = neighbor;
}

void neighbor_heap_pop(Neighbor *heap, int *count) {
  assert(*count > 0);
  --*count;
  replace_farthest(heap, *count, heap[*count]);
}

double distance_holding(const NeighborIndex *index, Neighbor *heap, int count, int points) {
  assert(points > 0);
  int64_t held = 0;
  for (int i = 0; i < count; i++) held += index->copies[heap[i].site];
  if (held < points) return INFINITY;
  while (held - index->copies[heap->site] >= points) {
    held -= index->copies[heap->site];
    neighbor_heap_pop(heap, &count);
  }
  return heap->distance;
}

// A quick test of which of a tile's points may have a neighbour in another tile. In many dimensions
// a tree's boxes rule out little, and this does the rest at a fraction of the cost of exact
// distances. It never misses a neighbour, so it changes no result.
// The screen computes |x - y|^2 = |x|^2 + |y|^2 - 2 x.y in floats. The error of that is under
// (dimensions + 8) 2^-22 (|x|^2 + |y|^2). Overflow gives NaN or infinity, and a pair whose distance
// is NaN counts as near.
// A tile in single precision, relative to the screen's centre and scale.
typedef struct {
  float coordinates[MAX_MODEL_COLUMNS][TILE];
  float norms[TILE]; // squared, and lowered by the most that rounding can add to a distance
} FloatTile;

typedef struct {
  int dimensions;
  double centre[MAX_MODEL_COLUMNS], scale;
} Screen;

// A bound is widened by these, to cover its own rounding and underflow as a float.
static const double BOUND_MARGIN = 1.00001, LEAST_BOUND = 1e-30;

// Centres and scales the screen for a box, given as its low corner and then its high one.
static void screen_begin(Screen *screen, const double *box, int dimensions) {
  double widest = 0;
  for (int d = 0; d < dimensions; d++) {
    screen->centre[d] = (box[d] + box[dimensions + d]) / 2;
    widest = max_real(widest, box[dimensions + d] - box[d]);
  }
  screen->dimensions = dimensions;
  screen->scale = scale_for(widest);
}

static void tile_to_floats(const Screen *screen, const double *tile, FloatTile *out) {
  float norms[TILE] = {0};
  double scale = screen->scale;
  for (int d = 0; d < screen->dimensions; d++, tile += TILE) {
    double centre = screen->centre[d];
    for (int i = 0; i < TILE; i++) {
      float x = (float)((tile[i] - centre) * scale);
      out->coordinates[d][i] = x;
      norms[i] += x * x;
    }
  }
  float lowering = 1 - (float)(screen->dimensions + 8) * 0x1p-21F;
  for (int i = 0; i < TILE; i++) out->norms[i] = norms[i] * lowering;
}

// A bit for each home point that may be within its bound, a squared distance, of a point in
// `other`.
VECTORIZED static uint32_t screen_tiles(const Screen *screen, const FloatTile *home,
                                        const double *bounds, const FloatTile *other) {
  enum { AT_ONCE = 4 }; // points of `other`, so that their sums run in parallel
  float limits[TILE];
  uint32_t near[TILE] = {0};
  for (int i = 0; i < TILE; i++) {
    double bound = bounds[i] * screen->scale * screen->scale;
    limits[i] = (float)(bound * BOUND_MARGIN + LEAST_BOUND) - home->norms[i];
  }
  for (int first = 0; first < TILE; first += AT_ONCE) {
    float dots[AT_ONCE][TILE];
    for (int j = 0; j < AT_ONCE; j++) {
      for (int i = 0; i < TILE; i++) {
        dots[j][i] = home->coordinates[0][i] * other->coordinates[0][first + j];
      }
    }
    for (int d = 1; d < screen->dimensions; d++) {
      for (int j = 0; j < AT_ONCE; j++) {
        float y = other->coordinates[d][first + j];
        for (int i = 0; i < TILE; i++) dots[j][i] += home->coordinates[d][i] * y;
      }
    }
    for (int j = 0; j < AT_ONCE; j++) {
      for (int i = 0; i < TILE; i++) {
        bool is_far = other->norms[first + j] - 2 * dots[j][i] > limits[i];
        near[i] |= !is_far;
      }
    }
  }
  uint32_t bits = 0;
  for (int i = 0; i < TILE; i++) bits |= near[i] << i;
  return bits;
}

// The sites of one leaf, which look for their neighbours together.
typedef struct {
  const double *tile;
  uint32_t members;    // a bit for each site that is not padding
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
  FloatTile *float_homes; // one for each home leaf; NULL if the search does not screen
  FloatTile *float_leaf;  // the leaf being searched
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
  uint32_t lowest = *bits & (0 - *bits);
  *bits &= *bits - 1;
  return places[lowest * 0x077CB531U >> 27];
}

// A bit for each site of a home leaf that could have a nearer neighbour in the box.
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

// Adds a leaf's sites to the heaps of the home sites in the mask `queries`, where they are nearer.
VECTORIZED static void update_heaps(const NearestSearch *search, HomeLeaf *home, uint32_t queries,
                                    int32_t leaf) {
  const double *tile = site_coordinates(search->index, leaf * TILE);
  while (queries) {
    int query = take_lowest_bit(&queries);
    Neighbor *heap = home->heaps + (ptrdiff_t)query * search->k;
    double distances[TILE];
    tile_distances(distances, tile, TILE, home->tile + query, TILE, search->index->dimensions);
    uint32_t nearer = bits_below(distances, &home->bounds[query], 0);
    while (nearer) {
      int i = take_lowest_bit(&nearer);
      if (distances[i] >= heap->distance) continue;
      replace_farthest(heap, search->k, (Neighbor){distances[i], leaf * TILE + i});
      home->bounds[query] = heap->distance;
    }
  }
}

// `homes` has a bit for each home leaf that may find a neighbour in the subtree.
static void search_leaf(NearestSearch *search, Subtree tree, uint32_t homes) {
  const NeighborIndex *index = search->index;
  bool screens = search->float_homes != NULL;
  if (screens) {
    const double *tile = site_coordinates(index, tree.first_leaf * TILE);
    tile_to_floats(&search->screen, tile, search->float_leaf);
  }
  while (homes && task_tick(index->task, (int64_t)TILE * (index->dimensions + search->k))) {
    int i = take_lowest_bit(&homes);
    HomeLeaf *home = &search->homes[i];
    uint32_t queries;
    if (screens) {
      queries =
          screen_tiles(&search->screen, &search->float_homes[i], home->bounds, search->float_leaf);
    } else {
      queries = sites_in_reach(home, subtree_box(index, tree), index->dimensions);
    }
    if (queries) update_heaps(search, home, queries & home->members, tree.first_leaf);
  }
}

static uint32_t homes_in_reach(const NearestSearch *search, Subtree tree, uint32_t homes) {
  const double *box = subtree_box(search->index, tree);
  uint32_t in_reach = 0;
  while (homes) {
    int i = take_lowest_bit(&homes);
    if (sites_in_reach(&search->homes[i], box, search->index->dimensions))
      in_reach |= UINT32_C(1) << i;
  }
  return in_reach;
}

// The child nearer the home leaves goes first, since it tightens the bounds sooner.
static bool left_goes_first(const NearestSearch *search, Subtree left, Subtree right) {
  const NeighborIndex *index = search->index;
  const double *low = subtree_box(index, search->home);
  const double *high = low + index->dimensions;
  double to_left = box_distance(index, left, low, high, 1);
  double to_right = box_distance(index, right, low, high, 1);
  if (to_left != to_right) return to_left < to_right;
  return search->home.first_leaf < right.first_leaf;
}

static void search_subtree(NearestSearch *search, Subtree tree, uint32_t homes) {
  if (tree.leaves <= 1) {
    search_leaf(search, tree, homes);
    return;
  }
  homes = homes_in_reach(search, tree, homes);
  if (!homes || !task_ok(search->index->task)) return;
  Subtree left = left_subtree(tree);
  Subtree right = right_subtree(tree);
  bool left_first = left_goes_first(search, left, right);
  search_subtree(search, left_first ? left : right, homes);
  search_subtree(search, left_first ? right : left, homes);
}

// `number` counts the home leaves from 0.
static void begin_home_leaf(NearestSearch *search, int number) {
  int32_t first = (search->home.first_leaf + number) * TILE;
  int32_t count = (int32_t)min_int(TILE, search->index->sites - first);
  HomeLeaf *home = &search->homes[number];
  home->tile = site_coordinates(search->index, first);
  home->members = low_bits(count);
  home->heaps = search->heaps + (ptrdiff_t)number * TILE * search->k;
  for (int i = 0; i < TILE; i++) home->bounds[i] = i < count ? INFINITY : -1;
  for (int i = 0; i < count * search->k; i++) home->heaps[i] = (Neighbor){INFINITY, 0};
  if (search->float_homes)
    tile_to_floats(&search->screen, home->tile, &search->float_homes[number]);
}

static void search_from(NearestSearch *search, Subtree home) {
  const NeighborIndex *index = search->index;
  search->home = home;
  if (search->float_homes)
    screen_begin(&search->screen, subtree_box(index, home), index->dimensions);
  for (int number = 0; number < home.leaves; number++) begin_home_leaf(search, number);
  search_subtree(search, whole_tree(index), low_bits(home.leaves));

  int32_t first = home.first_leaf * TILE;
  for (int i = 0; i < subtree_sites(index, home) && task_ok(index->task); i++) {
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
  NearestSearch search = {.index = index, .k = k, .visit = visit, .context = context};
  ArenaMark mark = arena_mark(task);
  search.heaps = arena_alloc(task, (int64_t)homes * TILE * k, sizeof(Neighbor));
  if (homes > 1) {
    search.float_homes = arena_alloc(task, homes, sizeof(FloatTile));
    search.float_leaf = arena_alloc(task, 1, sizeof(FloatTile));
  }
  if (search.heaps) search_from_all(&search, whole_tree(index), homes);
  arena_release(task, mark);
}

typedef struct {
  NeighborIndex *index;
  const double *place;
  double too_far; // the least distance that is out of range
  bool remove;
  int32_t *out;
  int32_t count;
} RangeSearch;

VECTORIZED static uint32_t leaf_within(const RangeSearch *search, int32_t leaf) {
  double distances[TILE];
  tile_distances(distances, site_coordinates(search->index, leaf * TILE), TILE, search->place, TILE,
                 search->index->dimensions);
  return bits_below(distances, &search->too_far, 0);
}

static void collect_within(RangeSearch *search, Subtree tree) {
  NeighborIndex *index = search->index;
  uint32_t *present = &index->present[tree.node];
  if (!*present || !task_tick(index->task, index->dimensions)) return;
  if (box_distance(index, tree, search->place, search->place, TILE) >= search->too_far) return;
  if (tree.leaves > 1) {
    Subtree left = left_subtree(tree), right = right_subtree(tree);
    collect_within(search, left);
    collect_within(search, right);
    *present = index->present[left.node] | index->present[right.node];
    return;
  }
  uint32_t found = *present & leaf_within(search, tree.first_leaf);
  if (search->remove) *present &= ~found;
  while (found) {
    int32_t site = tree.first_leaf * TILE + take_lowest_bit(&found);
    search->out[search->count++] = site;
  }
}

int32_t sites_within(NeighborIndex *index, int32_t site, double distance, bool remove,
                     int32_t *out) {
  RangeSearch search = {.index = index,
                        .place = site_coordinates(index, site),
                        .too_far = nextafter(distance, INFINITY),
                        .remove = remove};
  search.out = out;
  collect_within(&search, whole_tree(index));
  return search.count;
}
