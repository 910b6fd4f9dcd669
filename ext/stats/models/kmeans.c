// The distance to the nearest centre of a large cluster (He, Xu and Deng's CBLOF, 2003), so that
// outliers gain nothing by forming a small cluster of their own. The centres are the best of
// several starts on a sample, settled once more on all the points.
#include "stats/models/cutoff.h"
#include "stats/models/method.h"
#include "stats/order/ranking.h"
#include "text/json_members.h"

enum {
  DEFAULT_CLUSTERS = 8,
  MAX_STORED_CLUSTERS = 1000,
  KMEANS_STARTS = 5,
  KMEANS_SAMPLE = 4096, // or KMEANS_POINTS_PER_CLUSTER times the clusters, if that is more
  KMEANS_POINTS_PER_CLUSTER = 32
};

// The large clusters are the first that together hold LARGE_PERCENT of the points, and any other
// with at least LARGE_SHARE_OF_MEAN of the mean size.
enum { LARGE_PERCENT = 90 };
static const double LARGE_SHARE_OF_MEAN = 0.5;

// The cutoff is at least this many times the mean score in the loosest large cluster.
// On a coarse grid most points may sit on their centres, which leaves the far fence at 0.
static const double LEAST_CUTOFF_IN_RADII = 2;

// K-means clustering: centres are seeded by greedy k-means++ (Arthur and Vassilvitskii, 2007) and
// settled by Lloyd's algorithm.
typedef struct {
  int count, dimensions;
  double *places; // centre after centre
} Centres;

static inline double *centre_place(const Centres *centres, int centre) {
  return centres->places + (ptrdiff_t)centre * centres->dimensions;
}

// The memory that clustering works in.
typedef struct {
  Task *task;
  Random random;
  double *distances; // by point: squared, to its nearest centre
  double *trial;     // likewise, if one more centre were added
  int32_t *nearest;  // by point
  double *offsets;   // by centre and dimension: the sum of its points' offsets from it
  int32_t *sizes;    // by centre
} Clustering;

enum { LLOYD_MAX_ROUNDS = 300 };

// Lloyd's algorithm ends once a round lowers the sum of squares by less than this share.
static const double LLOYD_LEAST_GAIN = 1e-4;

static bool clustering_begin(Clustering *work, Task *task, const Points *points, int centres,
                             int64_t seed) {
  *work = (Clustering){.task = task, .random = random_begin(seed)};
  work->distances = arena_alloc(task, points->stride, sizeof(double));
  work->trial = arena_alloc(task, points->stride, sizeof(double));
  work->nearest = arena_alloc(task, points->stride, sizeof(int32_t));
  work->offsets = arena_alloc(task, (int64_t)centres * points->dimensions, sizeof(double));
  work->sizes = arena_alloc(task, centres, sizeof(int32_t));
  return task_ok(task);
}

VECTORIZED static void assign_tile(const Points *points, int32_t begin, const Centres *centres,
                                   double *restrict distances, int32_t *restrict nearest) {
  double best[TILE];
  int64_t chosen[TILE] = {0}; // as wide as the distances, so that they share one vector mask
  for (int i = 0; i < TILE; i++) best[i] = INFINITY;
  for (int centre = 0; centre < centres->count; centre++) {
    double found[TILE];
    tile_distances(found, points->values + begin, points->stride, centre_place(centres, centre), 1,
                   points->dimensions);
    for (int i = 0; i < TILE; i++) {
      int64_t if_nearer =
          -(int64_t)(found[i] < best[i]); // a mask, since a branch is not vectorised
      chosen[i] = (centre & if_nearer) | (chosen[i] & ~if_nearer);
      best[i] = min_real(found[i], best[i]);
    }
  }
  for (int i = 0; i < TILE; i++) {
    distances[i] = best[i];
    nearest[i] = (int32_t)chosen[i];
  }
}

// Finds each point's nearest centre, the first if several tie, and its squared distance. Both
// arrays have room for whole tiles. False on failure.
static bool assign_points(Task *task, const Points *points, const Centres *centres,
                          double *distances, int32_t *nearest) {
  int64_t work = (int64_t)centres->count * points->dimensions * TILE / 8;
  for (int32_t begin = 0; begin < points->count && task_tick(task, work); begin += TILE) {
    assign_tile(points, begin, centres, distances + begin, nearest + begin);
  }
  return task_ok(task);
}

// Puts a point in the place of the next centre, without counting it. Leaves in `trial` the
// distances that there would be with it, and returns their sum.
static double try_centre(Clustering *work, const Points *points, Centres *centres, int32_t point) {
  Centres next = {1, centres->dimensions, centre_place(centres, centres->count)};
  copy_point(points, point, next.places);
  if (!assign_points(work->task, points, &next, work->trial, work->nearest)) return 0;
  double sum = 0;
  for (int32_t i = 0; i < points->count; i++) {
    work->trial[i] = min_real(work->trial[i], work->distances[i]);
    sum += work->trial[i];
  }
  return sum;
}

// Draws a point with a chance in proportion to its squared distance. `total` is their sum.
static int32_t draw_by_distance(Clustering *work, int32_t count, double total) {
  double rest = random_share(&work->random) * total;
  for (int32_t point = 0; point < count - 1; point++) {
    rest -= work->distances[point];
    if (rest < 0) return point;
  }
  return count - 1;
}

// Of a few drawn points, the one that would lower the sum of squares the most.
static int32_t choose_next_centre(Clustering *work, const Points *points, Centres *centres,
                                  int candidates, double total) {
  int32_t best = 0;
  double least = INFINITY;
  for (int i = 0; i < candidates; i++) {
    int32_t point = draw_by_distance(work, points->count, total);
    double sum = try_centre(work, points, centres, point);
    if (sum < least) {
      least = sum;
      best = point;
    }
  }
  return best;
}

// Gives fewer centres than are wanted if the points have fewer distinct places.
static void seed_centres(Clustering *work, const Points *points, Centres *centres, int wanted) {
  int candidates = 2 + (int)log(wanted);
  for (int32_t i = 0; i < points->count; i++) work->distances[i] = INFINITY;
  centres->count = 0;
  int32_t chosen = random_below(&work->random, points->count);
  while (true) {
    double total = try_centre(work, points, centres, chosen);
    centres->count++;
    if (centres->count == wanted || total == 0) return;
    memcpy(work->distances, work->trial, (size_t)points->count * sizeof(double));
    chosen = choose_next_centre(work, points, centres, candidates, total);
  }
}

// Moves each centre to the mean of its points, and returns the sum of squares before the move.
// Summing offsets rather than places puts the centre of equal points exactly on them.
static double move_centres(Clustering *work, const Points *points, Centres *centres) {
  int dimensions = points->dimensions;
  memset(work->offsets, 0, (size_t)centres->count * (size_t)dimensions * sizeof(double));
  memset(work->sizes, 0, (size_t)centres->count * sizeof(int32_t));
  double total = 0;
  for (int32_t i = 0; i < points->count && task_tick(work->task, dimensions + 1); i++) {
    int centre = work->nearest[i];
    const double *place = centre_place(centres, centre);
    double *offsets = work->offsets + (ptrdiff_t)centre * dimensions;
    for (int d = 0; d < dimensions; d++) offsets[d] += points_column(points, d)[i] - place[d];
    work->sizes[centre]++;
    total += work->distances[i];
  }
  for (int centre = 0; centre < centres->count; centre++) {
    if (work->sizes[centre] == 0) continue;
    double *place = centre_place(centres, centre);
    const double *offsets = work->offsets + (ptrdiff_t)centre * dimensions;
    for (int d = 0; d < dimensions; d++) place[d] += offsets[d] / work->sizes[centre];
  }
  return total;
}

static void settle_centres(Clustering *work, const Points *points, Centres *centres) {
  double total = INFINITY;
  for (int round = 0; round < LLOYD_MAX_ROUNDS; round++) {
    if (!assign_points(work->task, points, centres, work->distances, work->nearest)) return;
    double before = total;
    total = move_centres(work, points, centres);
    if (total >= before * (1 - LLOYD_LEAST_GAIN)) return;
  }
}

typedef struct {
  Centres centres; // the largest cluster's first
  int large;       // how many are of large clusters
} RankedCentres;

typedef struct {
  Clustering work;
  Centres centres; // of the start in hand
  Ranked *by_size; // its clusters, largest first; a key is a size negated
  int *ranks;      // by centre: its place in `by_size`
} KmeansSearch;

// Of two clusters of one size, the one nearer the largest goes first, so that a lone outlier is
// last.
typedef struct {
  const Centres *centres;
  const double *largest;
} ClusterTies;

static bool is_nearer_largest(void *context, int32_t a, int32_t b) {
  const ClusterTies *ties = context;
  int dimensions = ties->centres->dimensions;
  double to_a = squared_distance(centre_place(ties->centres, a), ties->largest, dimensions);
  double to_b = squared_distance(centre_place(ties->centres, b), ties->largest, dimensions);
  return to_a < to_b;
}

// Assigns the points, ranks the clusters by size, and counts the large ones. 0 on failure.
static int rank_clusters(KmeansSearch *search, const Points *points) {
  Clustering *work = &search->work;
  const Centres *centres = &search->centres;
  Ranked *by_size = search->by_size;
  if (!assign_points(work->task, points, centres, work->distances, work->nearest)) return 0;
  for (int centre = 0; centre < centres->count; centre++) by_size[centre] = (Ranked){0, centre};
  for (int32_t i = 0; i < points->count; i++) by_size[work->nearest[i]].key--;
  sort_ranked(work->task, by_size, centres->count, NULL, NULL);
  ClusterTies ties = {centres, centre_place(centres, by_size[0].row)};
  sort_ranked(work->task, by_size, centres->count, is_nearer_largest, &ties);
  if (!task_ok(work->task)) return 0;

  double mean_size = (double)points->count / centres->count;
  int large = 0;
  double held = 0;
  for (int rank = 0; rank < centres->count; rank++) {
    double size = -by_size[rank].key;
    bool is_needed = 100 * held < (double)LARGE_PERCENT * points->count;
    if (is_needed || (size > 1 && size >= LARGE_SHARE_OF_MEAN * mean_size)) large++;
    held += size;
    search->ranks[by_size[rank].row] = rank;
  }
  return large;
}

// Scores depend on the large clusters alone, so a start is as good as they are tight.
static double mean_square_in_large(const KmeansSearch *search, const Points *points, int large) {
  double total = 0;
  double count = 0;
  for (int32_t i = 0; i < points->count; i++) {
    if (search->ranks[search->work.nearest[i]] >= large) continue;
    total += search->work.distances[i];
    count++;
  }
  return total / count;
}

static void keep_ranked_centres(const KmeansSearch *search, int large, RankedCentres *out) {
  size_t bytes = (size_t)search->centres.dimensions * sizeof(double);
  out->large = large;
  out->centres.count = search->centres.count;
  for (int rank = 0; rank < search->centres.count; rank++) {
    memcpy(centre_place(&out->centres, rank),
           centre_place(&search->centres, search->by_size[rank].row), bytes);
  }
}

static void try_kmeans_starts(KmeansSearch *search, const Points *sample, int wanted,
                              RankedCentres *best) {
  double least = INFINITY;
  for (int start = 0; start < KMEANS_STARTS; start++) {
    seed_centres(&search->work, sample, &search->centres, wanted);
    settle_centres(&search->work, sample, &search->centres);
    int large = rank_clusters(search, sample);
    if (large == 0) return;
    double mean_square = mean_square_in_large(search, sample, large);
    if (start > 0 && mean_square >= least) continue;
    least = mean_square;
    keep_ranked_centres(search, large, best);
  }
}

static void find_centres(KmeansSearch *search, const Points *points, int wanted,
                         RankedCentres *best) {
  Task *task = search->work.task;
  int64_t most = max_int(KMEANS_SAMPLE, (int64_t)KMEANS_POINTS_PER_CLUSTER * wanted);
  int32_t size = (int32_t)min_int(points->count, most);
  Points sample;
  if (points_sample(task, &sample, points, size, &search->work.random)) {
    try_kmeans_starts(search, &sample, wanted, best);
  }
  if (size == points->count || !task_ok(task)) return;

  search->centres.count = best->centres.count;
  size_t bytes = (size_t)best->centres.count * (size_t)points->dimensions * sizeof(double);
  memcpy(search->centres.places, best->centres.places, bytes);
  settle_centres(&search->work, points, &search->centres);
  int large = rank_clusters(search, points);
  if (large > 0) keep_ranked_centres(search, large, best);
}

static Centres room_for_centres(Task *task, int count, int dimensions) {
  double *places = arena_alloc(task, (int64_t)count * dimensions, sizeof(double));
  return (Centres){.dimensions = dimensions, .places = places};
}

// Makes the model's parameters, with room for the centres. NULL on failure.
static RankedCentres *begin_ranked_centres(Task *task, Model *model, int count) {
  RankedCentres *ranked = arena_alloc_zeroed(task, 1, sizeof *ranked);
  model->parameters = ranked;
  if (!ranked) return NULL;
  ranked->centres = room_for_centres(task, count, model->scaler.dimensions);
  return ranked->centres.places ? ranked : NULL;
}

bool kmeans_fit(Task *task, Model *model, const Points *points, const MethodSettings *settings) {
  int wanted = settings->clusters ? settings->clusters : DEFAULT_CLUSTERS;
  RankedCentres *ranked = begin_ranked_centres(task, model, wanted);
  if (!ranked) return false;
  ArenaMark mark = arena_mark(task);
  KmeansSearch search;
  clustering_begin(&search.work, task, points, wanted, settings->seed);
  search.centres = room_for_centres(task, wanted, points->dimensions);
  search.by_size = arena_alloc(task, wanted, sizeof(Ranked));
  search.ranks = arena_alloc(task, wanted, sizeof(int));
  if (task_ok(task)) find_centres(&search, points, wanted, ranked);
  arena_release(task, mark);
  return task_ok(task);
}

static double squared_distance_to_large(const RankedCentres *ranked, const double *point) {
  double least = INFINITY;
  for (int centre = 0; centre < ranked->large; centre++) {
    const double *place = centre_place(&ranked->centres, centre);
    least = min_real(least, squared_distance(point, place, ranked->centres.dimensions));
  }
  return least;
}

double kmeans_score_point(const Model *model, const double *point) {
  return sqrt(squared_distance_to_large(model->parameters, point)) * model->scaler.unit;
}

void kmeans_score_points(Task *task, const Model *model, const Points *points, Scoring out) {
  const RankedCentres *ranked = model->parameters;
  if (!assign_points(task, points, &ranked->centres, out.scores, out.clusters)) return;
  for (int32_t i = 0; i < points->count && task_tick(task, 2); i++) {
    if (out.clusters[i] >= ranked->large) {
      double point[MAX_MODEL_COLUMNS] = {0};
      copy_point(points, i, point);
      out.scores[i] = squared_distance_to_large(ranked, point);
      task_tick(task, (int64_t)ranked->large * points->dimensions);
    }
    out.scores[i] = sqrt(out.scores[i]) * model->scaler.unit;
    out.clusters[i]++;
  }
}

// The greatest mean score of a large cluster.
static double loosest_mean_score(Task *task, const Model *model, Scoring scoring) {
  const RankedCentres *ranked = model->parameters;
  struct {
    double sum, size;
  } *clusters = task_alloc_zeroed(task, ranked->centres.count, sizeof *clusters);
  if (!clusters) return 0;
  for (int64_t i = 0; i < model->rows; i++) {
    clusters[scoring.clusters[i] - 1].sum += scoring.scores[i];
    clusters[scoring.clusters[i] - 1].size++;
  }
  double greatest = 0;
  for (int centre = 0; centre < ranked->large; centre++) {
    if (clusters[centre].size > 0)
      greatest = max_real(greatest, clusters[centre].sum / clusters[centre].size);
  }
  sqlite3_free(clusters);
  return greatest;
}

double kmeans_cutoff(Task *task, const Model *model, const Points *points, Scoring scoring) {
  double cutoff = distance_cutoff(task, points, scoring.scores);
  return max_real(cutoff, LEAST_CUTOFF_IN_RADII * loosest_mean_score(task, model, scoring));
}

void kmeans_encode(const Model *model, ByteWriter *writer) {
  const RankedCentres *ranked = model->parameters;
  const Centres *centres = &ranked->centres;
  put_unsigned(writer, (uint64_t)centres->count, 2);
  put_unsigned(writer, (uint64_t)ranked->large, 2);
  put_doubles(writer, centres->places, (int64_t)centres->count * centres->dimensions);
}

void kmeans_decode(Task *task, Model *model, ByteReader *reader) {
  int count = (int)take_count(reader, 2, 1, MAX_STORED_CLUSTERS);
  RankedCentres *ranked = begin_ranked_centres(task, model, count);
  if (!ranked) return;
  ranked->large = (int)take_count(reader, 2, 1, count);
  ranked->centres.count = count;
  for (int i = 0; i < count * ranked->centres.dimensions; i++) {
    ranked->centres.places[i] = take_coordinate(reader);
  }
}

void kmeans_describe(const Model *model, sqlite3_str *json) {
  const RankedCentres *ranked = model->parameters;
  describe_number(json, "n_clusters", ranked->centres.count);
  describe_number(json, "large_clusters", ranked->large);
  json_key(json, "centers");
  json_open(json, '[');
  for (int centre = 0; centre < ranked->centres.count; centre++) {
    double row[MAX_MODEL_COLUMNS];
    scaler_row(&model->scaler, centre_place(&ranked->centres, centre), row);
    json_numbers(json, row, model->scaler.columns);
  }
  json_close(json, ']');
}
