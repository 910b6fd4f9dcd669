// The squared Mahalanobis distance, by the covariance of all the points but those that stand apart.
// Such points would stretch the covariance, and so hide themselves. Where there are none, the
// scores are those of mahalanobis.c.
//
// As in BACON (Billor, Hadi and Velleman, 2000), a subset grows from the points nearest the median,
// and is refitted at each step. It stops only at a wide gap, so it takes in all of a long tail.
#include "stats/distributions.h"
#include "stats/models/mahalanobis.h"
#include "stats/order/sample.h"

// The subset grows in a sample first, so that all the points are seldom fitted more than once.
enum { TRIMMING_SAMPLE = 1024, MAX_TRIMMING_STEPS = 100 };

// The share of the points that the subset starts without.
static const double MOST_TRIMMED = 0.25;

// Points stand apart if they are this many times as far out as any in the subset, and if normal
// points would leave the nearest of them so far out in under this share of tables.
static const double TRIMMING_GAP = 2, TRIMMING_LEVEL = 0.001;

typedef struct {
  Task *task;
  Ellipsoid ellipsoid; // of the subset
  double *workspace;
  int32_t *members;
  double *distances; // squared, by point
} GrowingSubset;

// Finds the distances by each coordinate's median and MAD, and returns the one that holds the first
// subset.
static double start_at_median(GrowingSubset *subset, const Points *sample) {
  double values[TRIMMING_SAMPLE];
  size_t bytes = (size_t)sample->count * sizeof(double);
  for (int d = 0; d < sample->dimensions; d++) {
    memcpy(values, points_column(sample, d), bytes);
    MedianMad found = array_median_mad(subset->task, values, sample->count);
    ellipsoid_set_axis(&subset->ellipsoid, d, found.median, found.mad > 0 ? found.mad : 1);
  }
  ellipsoid_distances(subset->task, &subset->ellipsoid, sample, subset->distances);
  if (!task_ok(subset->task)) return 0;
  memcpy(values, subset->distances, bytes);
  int64_t rank = sample->count - 1 - (int64_t)(MOST_TRIMMED * sample->count);
  return array_at_rank(subset->task, values, sample->count, rank);
}

// Hotelling's test of a new point against m others, whose rank is p:
// its squared distance times m (m - p) / (p (m^2 - 1)) has the distribution F(p, m - p).
static bool is_beyond_chance(double distance, double members, int rank, int32_t points) {
  if (rank == 0 || members <= rank) return false;
  double f = distance * (members * (members - rank) / (rank * (members * members - 1)));
  return points * fisher_p(f, rank, members - rank) < TRIMMING_LEVEL;
}

// The distance up to which points join the subset's `members`.
static double joining_limit(const GrowingSubset *subset, int32_t members, int32_t points) {
  double farthest = 0;
  for (int32_t i = 0; i < members; i++) {
    farthest = max_real(farthest, subset->distances[subset->members[i]]);
  }
  double limit = TRIMMING_GAP * TRIMMING_GAP * farthest;
  double next = INFINITY;
  for (int32_t i = 0; i < points; i++) {
    if (subset->distances[i] > limit) next = min_real(next, subset->distances[i]);
  }
  if (isinf(next) || is_beyond_chance(next, members, subset->ellipsoid.rank, points)) return limit;
  return next;
}

// Starts with the points whose distances are within `limit`. Leaves the distances from the last
// subset, and returns its limit.
static double grow_subset(GrowingSubset *subset, const Points *points, double limit) {
  Task *task = subset->task;
  int32_t members = 0;
  for (int step = 0; step < MAX_TRIMMING_STEPS && task_tick(task, points->count); step++) {
    GroupRows within = {.rows = subset->members};
    for (int32_t i = 0; i < points->count; i++) {
      subset->members[within.count] = i;
      within.count += subset->distances[i] <= limit;
    }
    if (within.count == members) break;
    members = within.count;
    if (!ellipsoid_fit(task, &subset->ellipsoid, points, within, subset->workspace)) break;
    if (members < points->count) ellipsoid_widen(task, &subset->ellipsoid, points);
    ellipsoid_distances(task, &subset->ellipsoid, points, subset->distances);
    if (task_ok(task)) limit = joining_limit(subset, members, points->count);
  }
  return limit;
}

bool trimmed_score_among(Task *task, Model *model, const Points *points,
                         const MethodSettings *settings, Scoring out) {
  GrowingSubset subset = {.task = task, .distances = out.scores};
  ellipsoid_begin(task, &subset.ellipsoid, points->dimensions);
  subset.workspace = ellipsoid_workspace(task, points->dimensions);
  subset.members = arena_alloc(task, points->count, sizeof(int32_t));
  Points sample = *points;
  Random random = random_begin(settings->seed);
  bool is_sampled = points->count > TRIMMING_SAMPLE;
  if (is_sampled) points_sample(task, &sample, points, TRIMMING_SAMPLE, &random);
  if (!task_ok(task)) return false;

  double limit = grow_subset(&subset, &sample, start_at_median(&subset, &sample));
  if (is_sampled) {
    ellipsoid_distances(task, &subset.ellipsoid, points, subset.distances);
    grow_subset(&subset, points, limit);
  }
  model->cutoff = mahalanobis_cutoff(subset.ellipsoid.rank);
  return task_ok(task);
}
