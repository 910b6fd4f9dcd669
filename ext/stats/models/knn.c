// The mean distance to the nearest few of a small random sample of the points (Angiulli and
// Pizzuti, 2002; for the sample, Sugiyama and Borgwardt, 2013). A point is not its own neighbour:
// one sampled point that is equal to it is passed over, so that a score depends on the values
// alone.
#include "stats/models/cutoff.h"
#include "stats/models/method.h"
#include "text/json_members.h"

enum {
  KNN_SAMPLE = 256,
  KNN_NEIGHBORS = 20, // of a full sample; a smaller one has fewer in proportion
  KNN_FEWEST_NEIGHBORS = 5,
  KNN_BATCH = 4 // sampled points that enter a tile's lists together
};

// The cutoff is at least this share of the least distance between sampled points that differ. On a
// coarse grid most scores are 0, and the others say only that the sample is short of a few copies.
static const double KNN_STEP_SHARE = 0.75;

typedef struct {
  int neighbors; // fewer than the sample
  Points sample;
} NeighborSample;

static int default_neighbors(int32_t sample) {
  int in_proportion = (KNN_NEIGHBORS * sample + KNN_SAMPLE / 2) / KNN_SAMPLE;
  return (int)min_int(max_int(in_proportion, KNN_FEWEST_NEIGHBORS), sample / 2);
}

bool knn_fit(Task *task, Model *model, const Points *points, const MethodSettings *settings) {
  NeighborSample *knn = arena_alloc_zeroed(task, 1, sizeof *knn);
  model->parameters = knn;
  if (!knn) return false;
  int32_t size = (int32_t)min_int(points->count, KNN_SAMPLE);
  int wanted = settings->neighbors ? settings->neighbors : default_neighbors(size);
  knn->neighbors = (int)min_int(wanted, size - 1);
  Random random = random_begin(settings->seed);
  return points_sample(task, &knn->sample, points, size, &random);
}

// `lists` holds the k + 1 least squared distances of each of `count` points, rank after rank.
static inline void mean_distances(const double *restrict lists, int k, int count, double unit,
                                  double *restrict out) {
  double sums[TILE];
  for (int i = 0; i < count; i++) {
    bool is_sampled = lists[i] == 0;
    sums[i] = sqrt(is_sampled ? lists[k * count + i] : lists[i]);
  }
  for (int rank = 1; rank < k; rank++) {
    for (int i = 0; i < count; i++) sums[i] += sqrt(lists[rank * count + i]);
  }
  for (int i = 0; i < count; i++) out[i] = sums[i] / k * unit;
}

// Sorts each point's four distances, by a network of comparisons.
static inline void sort_batch(double (*restrict batch)[TILE], double (*restrict sorted)[TILE]) {
  for (int i = 0; i < TILE; i++) {
    double low_a = min_real(batch[0][i], batch[1][i]);
    double high_a = max_real(batch[0][i], batch[1][i]);
    double low_b = min_real(batch[2][i], batch[3][i]);
    double high_b = max_real(batch[2][i], batch[3][i]);
    double middle_a = max_real(low_a, low_b);
    double middle_b = min_real(high_a, high_b);
    sorted[0][i] = min_real(low_a, low_b);
    sorted[1][i] = min_real(middle_a, middle_b);
    sorted[2][i] = max_real(middle_a, middle_b);
    sorted[3][i] = max_real(high_a, high_b);
  }
}

// Merges without branches, for a whole tile at once. If j of the r + 1 least distances are from the
// batch, the greatest of them is max(list[r - j], batch[j - 1]); so merged[r] is the least of those
// over j. KNN_BATCH ranks of zeros come before the lists.
static inline void merge_batch(const double *restrict lists, int length,
                               double (*restrict sorted)[TILE], double *restrict merged) {
  for (int rank = 0; rank < length; rank++, lists += TILE, merged += TILE) {
    for (int i = 0; i < TILE; i++) {
      double least = lists[i];
      for (int j = 1; j <= KNN_BATCH; j++) {
        least = min_real(least, max_real(lists[i - j * TILE], sorted[j - 1][i]));
      }
      merged[i] = least;
    }
  }
}

// The doubles of a tile's lists, with the zeros before them.
static int64_t knn_lists_size(const NeighborSample *knn) {
  return (int64_t)(KNN_BATCH + knn->neighbors + 1) * TILE;
}

// `memory` has room for two sets of lists, which take turns, and starts zeroed.
VECTORIZED static void score_knn_tile(const Model *model, const Points *points, int32_t begin,
                                      double *memory, double *out) {
  const NeighborSample *knn = model->parameters;
  const Points *sample = &knn->sample;
  int length = knn->neighbors + 1;
  double *lists = memory + (ptrdiff_t)KNN_BATCH * TILE;
  double *spare = lists + knn_lists_size(knn);
  for (int i = 0; i < length * TILE; i++) lists[i] = INFINITY;
  for (int32_t first = 0; first < sample->count; first += KNN_BATCH) {
    double batch[KNN_BATCH][TILE];
    for (int j = 0; j < KNN_BATCH; j++) {
      if (first + j < sample->count) {
        tile_distances(batch[j], points->values + begin, points->stride, sample->values + first + j,
                       sample->stride, points->dimensions);
      } else {
        for (int i = 0; i < TILE; i++) batch[j][i] = INFINITY;
      }
    }
    double sorted[KNN_BATCH][TILE];
    sort_batch(batch, sorted);
    merge_batch(lists, length, sorted, spare);
    double *merged = spare;
    spare = lists;
    lists = merged;
  }
  mean_distances(lists, knn->neighbors, TILE, model->scaler.unit, out);
}

void knn_score_points(Task *task, const Model *model, const Points *points, Scoring out) {
  const NeighborSample *knn = model->parameters;
  double *lists = task_alloc_zeroed(task, 2 * knn_lists_size(knn), sizeof(double));
  int64_t work = (int64_t)knn->sample.count * (knn->neighbors + points->dimensions) * 2;
  for (int32_t begin = 0; lists && begin < points->count && task_tick(task, work); begin += TILE) {
    score_knn_tile(model, points, begin, lists, out.scores + begin);
  }
  sqlite3_free(lists);
}

// Squared distances from a point to all of the sample, and to its padding.
VECTORIZED static void sample_distances(const Points *sample, const double *point, double *out) {
  for (int32_t begin = 0; begin < sample->count; begin += TILE) {
    tile_distances(out + begin, sample->values + begin, sample->stride, point, 1,
                   sample->dimensions);
  }
}

double knn_score_point(const Model *model, const double *point) {
  const NeighborSample *knn = model->parameters;
  int k = knn->neighbors;
  double distances[KNN_SAMPLE];
  sample_distances(&knn->sample, point, distances);

  double list[KNN_SAMPLE] = {0};
  for (int rank = 0; rank <= k; rank++) list[rank] = INFINITY;
  for (int32_t i = 0; i < knn->sample.count; i++) {
    if (distances[i] >= list[k]) continue;
    int rank = k;
    for (; rank > 0 && list[rank - 1] > distances[i]; rank--) list[rank] = list[rank - 1];
    list[rank] = distances[i];
  }
  double score;
  mean_distances(list, k, 1, model->scaler.unit, &score);
  return score;
}

// The least distance between sampled points that differ; 0 if none do.
static double least_step(Task *task, const Points *sample) {
  double least = INFINITY;
  for (int32_t i = 1; i < sample->count && task_tick(task, (int64_t)TILE * sample->dimensions);
       i++) {
    double point[MAX_MODEL_COLUMNS];
    double distances[KNN_SAMPLE];
    copy_point(sample, i, point);
    sample_distances(sample, point, distances);
    for (int32_t other = 0; other < i; other++) {
      if (distances[other] > 0) least = min_real(least, distances[other]);
    }
  }
  return isinf(least) ? 0 : sqrt(least);
}

double knn_cutoff(Task *task, const Model *model, const Points *points, Scoring scoring) {
  const NeighborSample *knn = model->parameters;
  double step = least_step(task, &knn->sample) * model->scaler.unit;
  return max_real(distance_cutoff(task, points, scoring.scores), KNN_STEP_SHARE * step);
}

void knn_encode(const Model *model, ByteWriter *writer) {
  const NeighborSample *knn = model->parameters;
  put_unsigned(writer, (uint64_t)knn->sample.count, 2);
  put_unsigned(writer, (uint64_t)knn->neighbors, 2);
  for (int d = 0; d < knn->sample.dimensions; d++) {
    put_doubles(writer, points_column(&knn->sample, d), knn->sample.count);
  }
}

void knn_decode(Task *task, Model *model, ByteReader *reader) {
  NeighborSample *knn = arena_alloc_zeroed(task, 1, sizeof *knn);
  model->parameters = knn;
  if (!knn) return;
  int32_t size = (int32_t)take_count(reader, 2, 2, KNN_SAMPLE);
  knn->neighbors = (int)take_count(reader, 2, 1, size - 1);
  if (!points_begin(task, &knn->sample, size, model->scaler.dimensions)) return;
  for (int d = 0; d < knn->sample.dimensions; d++) {
    double *column = points_column(&knn->sample, d);
    for (int32_t i = 0; i < size; i++) column[i] = take_coordinate(reader);
  }
}

void knn_describe(const Model *model, sqlite3_str *json) {
  const NeighborSample *knn = model->parameters;
  describe_number(json, "n_neighbors", knn->neighbors);
  describe_number(json, "sample_size", knn->sample.count);
}
