// The distance to the nearest centre of a large cluster (He, Xu and Deng's CBLOF, 2003), so that
// outliers gain nothing by forming a small cluster of their own. Centres are seeded by greedy
// k-means++ and settled by Lloyd's algorithm: several times on a sample, then once on all points.
#include "base/random.h"
#include "stats/models/method.h"
#include "stats/order/ranking.h"

enum { KMEANS_SAMPLE = 4096, KMEANS_STARTS = 5, KMEANS_MAX_ROUNDS = 300 };

typedef struct {
  int count, dimensions;
  double *places; // centre by centre
} Centres;

typedef struct {
  Task *task;
  Random random;
  double *distances, *trial; // squared; by point, with the padding
  int32_t *nearest;          // likewise
  double *pulls;             // by centre: the sum of its points' offsets, and their count
  Ranked *by_size;           // the clusters, largest first, with their sizes negated
  int32_t *ranks;            // by centre: its place in `by_size`
} Clustering;

static double *centre_place(const Centres *centres, int centre) {
  return centres->places + (ptrdiff_t)centre * centres->dimensions;
}

VECTORIZED static void assign_tile(const Points *points, int32_t begin, const Centres *centres,
                                   double *restrict distances, int32_t *restrict nearest) {
  double best[TILE], found[TILE];
  int64_t which[TILE] = {0}; // as wide as the distances, so that they share one vector mask
  for (int i = 0; i < TILE; i++) best[i] = INFINITY;
  for (int centre = 0; centre < centres->count; centre++) {
    tile_distances(found, points->values + begin, points->stride, centre_place(centres, centre), 1,
                   points->dimensions);
    for (int i = 0; i < TILE; i++) {
      which[i] ^= (which[i] ^ centre) & -(int64_t)(found[i] < best[i]);
      best[i] = min_real(found[i], best[i]);
    }
  }
  for (int i = 0; i < TILE; i++) {
    distances[i] = best[i];
    nearest[i] = (int32_t)which[i];
  }
}

static bool assign_points(Clustering *work, const Points *points, const Centres *centres,
                          double *distances) {
  int64_t cost = (int64_t)centres->count * points->dimensions * TILE / 8;
  for (int32_t begin = 0; begin < points->count && task_tick(work->task, cost); begin += TILE) {
    assign_tile(points, begin, centres, distances + begin, work->nearest + begin);
  }
  return task_ok(work->task);
}

// Leaves in `trial` each point's distance if the centre were added, and returns their sum.
static double try_centre(Clustering *work, const Points *points, Centres *centres, int32_t point) {
  Centres one = {1, centres->dimensions, centre_place(centres, centres->count)};
  for (int d = 0; d < points->dimensions; d++) one.places[d] = points_column(points, d)[point];
  if (!assign_points(work, points, &one, work->trial)) return 0;
  double sum = 0;
  for (int32_t i = 0; i < points->count; i++) {
    sum += work->trial[i] = min_real(work->trial[i], work->distances[i]);
  }
  return sum;
}

static int32_t draw_by_distance(Clustering *work, int32_t count, double total) {
  double left = random_share(&work->random) * total;
  int32_t point = 0;
  while (point < count - 1 && (left -= work->distances[point]) >= 0) point++;
  return point;
}

// Stops short if every point is a centre already.
static void seed_centres(Clustering *work, const Points *points, Centres *centres, int wanted) {
  for (int32_t i = 0; i < points->count; i++) work->distances[i] = INFINITY;
  int32_t chosen = random_below(&work->random, points->count);
  for (centres->count = 0;;) {
    double total = try_centre(work, points, centres, chosen), least = INFINITY;
    if (++centres->count == wanted || total == 0) return;
    memcpy(work->distances, work->trial, (size_t)points->count * sizeof(double));
    for (int trials = 2 + (int)log(wanted); trials > 0; trials--) {
      int32_t point = draw_by_distance(work, points->count, total);
      double sum = try_centre(work, points, centres, point);
      if (sum < least) {
        least = sum;
        chosen = point;
      }
    }
  }
}

// Summing offsets rather than places puts the centre of equal points exactly on them.
// Returns the sum of the squared distances before the move.
static double move_centres(Clustering *work, const Points *points, Centres *centres) {
  int width = points->dimensions + 1;
  double total = 0;
  memset(work->pulls, 0, (size_t)centres->count * (size_t)width * sizeof(double));
  for (int32_t i = 0; i < points->count && task_tick(work->task, width); i++) {
    double *pull = work->pulls + (ptrdiff_t)work->nearest[i] * width;
    const double *place = centre_place(centres, work->nearest[i]);
    for (int d = 0; d < points->dimensions; d++) pull[d] += points_column(points, d)[i] - place[d];
    pull[points->dimensions]++;
    total += work->distances[i];
  }
  for (int centre = 0; centre < centres->count; centre++) {
    const double *pull = work->pulls + (ptrdiff_t)centre * width;
    for (int d = 0; d < points->dimensions; d++) {
      centre_place(centres, centre)[d] += pull[d] / max_real(pull[points->dimensions], 1);
    }
  }
  return total;
}

// Until a round gains less than 0.01%.
static void settle_centres(Clustering *work, const Points *points, Centres *centres) {
  double total = INFINITY;
  for (int round = 0;
       round < KMEANS_MAX_ROUNDS && assign_points(work, points, centres, work->distances);
       round++) {
    double before = total;
    total = move_centres(work, points, centres);
    if (total >= before * (1 - 1e-4)) break;
  }
}

// Of two clusters of one size, the one nearer the largest goes first: a lone outlier is last.
typedef struct {
  const Centres *centres;
  int largest;
} ClusterTies;

static bool is_nearer_largest(void *context, int32_t a, int32_t b) {
  const ClusterTies *ties = context;
  const double *from = centre_place(ties->centres, ties->largest);
  const double *x = centre_place(ties->centres, a), *y = centre_place(ties->centres, b);
  double lead = 0;
  for (int d = 0; d < ties->centres->dimensions; d++) {
    lead += (y[d] - from[d]) * (y[d] - from[d]) - (x[d] - from[d]) * (x[d] - from[d]);
  }
  return lead > 0;
}

// Assigns the points, ranks the clusters by size, and counts the large ones: the first that
// together hold 90% of the points. 0 on failure.
static int rank_clusters(Clustering *work, const Points *points, const Centres *centres) {
  if (!assign_points(work, points, centres, work->distances)) return 0;
  for (int centre = 0; centre < centres->count; centre++) {
    work->by_size[centre] = (Ranked){0, centre};
  }
  for (int32_t i = 0; i < points->count; i++) work->by_size[work->nearest[i]].key--;
  sort_ranked(work->task, work->by_size, centres->count, NULL, NULL);
  sort_ranked(work->task, work->by_size, centres->count, is_nearer_largest,
              &(ClusterTies){centres, work->by_size[0].row});
  int large = 0;
  double held = 0;
  for (int rank = 0; rank < centres->count; held -= work->by_size[rank++].key) {
    work->ranks[work->by_size[rank].row] = rank;
    large += 10 * held < 9.0 * points->count;
  }
  return large;
}

// Scores depend on the large clusters alone, so a clustering is as good as they are tight. This is
// the mean squared distance within them.
static double looseness(Clustering *work, const Points *points, const Centres *centres) {
  int large = rank_clusters(work, points, centres);
  double total = 0, count = 0;
  for (int32_t i = 0; large > 0 && i < points->count; i++) {
    if (work->ranks[work->nearest[i]] < large) {
      total += work->distances[i];
      count++;
    }
  }
  return total / count;
}

// `spare` has as much room as `best`.
static void find_centres(Clustering *work, const Points *points, int wanted, Centres *best,
                         Centres *spare) {
  int32_t size = (int32_t)min_int(points->count, max_int(KMEANS_SAMPLE, (int64_t)32 * wanted));
  int32_t *rows = all_rows(work->task, points->count);
  if (!rows) return;
  random_choose(&work->random, rows, points->count, size);
  Points sample;
  bool ready = points_subset(work->task, &sample, points, (GroupRows){rows, 0, size});
  double least = INFINITY;
  for (int start = 0; ready && start < KMEANS_STARTS; start++) {
    seed_centres(work, &sample, spare, wanted);
    settle_centres(work, &sample, spare);
    double found = looseness(work, &sample, spare);
    if (!(found < least)) continue;
    Centres beaten = *best;
    *best = *spare;
    *spare = beaten;
    least = found;
  }
  if (size < points->count) settle_centres(work, points, best);
  sqlite3_free(sample.values);
  sqlite3_free(rows);
}

static void score_by_clusters(Clustering *work, const Points *points, const Centres *centres,
                              Centres *large, Scoring *out) {
  large->count = rank_clusters(work, points, centres);
  if (large->count == 0) return;
  for (int32_t i = 0; i < points->count; i++) out->clusters[i] = work->ranks[work->nearest[i]] + 1;
  for (int rank = 0; rank < large->count; rank++) {
    memcpy(centre_place(large, rank), centre_place(centres, work->by_size[rank].row),
           (size_t)points->dimensions * sizeof(double));
  }
  if (!assign_points(work, points, large, work->distances)) return;
  for (int32_t i = 0; i < points->count; i++) {
    out->scores[i] = sqrt(work->distances[i]) * points->unit;
  }
  out->threshold = far_fence(work->task, out->scores, points->count);
}

void score_kmeans(Task *task, const Points *points, const MethodSettings *settings, Scoring *out) {
  int64_t centre_doubles = (int64_t)settings->clusters * points->dimensions;
  Clustering work = {task,
                     random_begin(settings->seed),
                     .distances = task_alloc(task, points->stride, sizeof(double)),
                     .trial = task_alloc(task, points->stride, sizeof(double)),
                     .nearest = task_alloc(task, points->stride, sizeof(int32_t)),
                     .pulls = task_alloc(task, centre_doubles + settings->clusters, sizeof(double)),
                     .by_size = task_alloc(task, settings->clusters, sizeof(Ranked)),
                     .ranks = task_alloc(task, settings->clusters, sizeof(int32_t))};
  double *places = task_alloc(task, 2 * centre_doubles, sizeof(double));
  if (places) {
    Centres centres = {0, points->dimensions, places},
            spare = {0, points->dimensions, places + centre_doubles};
    find_centres(&work, points, settings->clusters, &centres, &spare);
    score_by_clusters(&work, points, &centres, &spare, out);
  }
  sqlite3_free(places);
  sqlite3_free(work.distances);
  sqlite3_free(work.trial);
  sqlite3_free(work.nearest);
  sqlite3_free(work.pulls);
  sqlite3_free(work.by_size);
  sqlite3_free(work.ranks);
}
