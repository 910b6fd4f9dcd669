// The distance to the nearest centre of a large cluster (He, Xu and Deng's CBLOF, 2003), so that
// outliers gain nothing by forming a small cluster of their own. The centres are the best of
// several starts on a sample, settled once more on all the points.
#include "stats/models/cutoff.h"
#include "stats/models/lloyd.h"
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
  sqlite3_free(sample.values);
  if (size == points->count || !task_ok(task)) return;

  search->centres.count = best->centres.count;
  size_t bytes = (size_t)best->centres.count * (size_t)points->dimensions * sizeof(double);
  memcpy(search->centres.places, best->centres.places, bytes);
  settle_centres(&search->work, points, &search->centres);
  int large = rank_clusters(search, points);
  if (large > 0) keep_ranked_centres(search, large, best);
}

static Centres room_for_centres(Task *task, int count, int dimensions) {
  double *places = task_alloc(task, (int64_t)count * dimensions, sizeof(double));
  return (Centres){.dimensions = dimensions, .places = places};
}

// Makes the model's parameters, with room for the centres. NULL on failure.
static RankedCentres *begin_ranked_centres(Task *task, Model *model, int count) {
  RankedCentres *ranked = task_alloc_zeroed(task, 1, sizeof *ranked);
  model->parameters = ranked;
  if (!ranked) return NULL;
  ranked->centres = room_for_centres(task, count, model->scaler.dimensions);
  return ranked->centres.places ? ranked : NULL;
}

void kmeans_release(void *parameters) {
  RankedCentres *ranked = parameters;
  sqlite3_free(ranked->centres.places);
  sqlite3_free(ranked);
}

bool kmeans_fit(Task *task, Model *model, const Points *points, const MethodSettings *settings) {
  int wanted = settings->clusters ? settings->clusters : DEFAULT_CLUSTERS;
  RankedCentres *ranked = begin_ranked_centres(task, model, wanted);
  if (!ranked) return false;
  KmeansSearch search;
  clustering_begin(&search.work, task, points, wanted, settings->seed);
  search.centres = room_for_centres(task, wanted, points->dimensions);
  search.by_size = task_alloc(task, wanted, sizeof(Ranked));
  search.ranks = task_alloc(task, wanted, sizeof(int));
  if (task_ok(task)) find_centres(&search, points, wanted, ranked);
  clustering_end(&search.work);
  sqlite3_free(search.centres.places);
  sqlite3_free(search.by_size);
  sqlite3_free(search.ranks);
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
