// The reweighted minimum covariance determinant: the covariance of the half of the points that is
// tightest, refitted to all the points that it does not reject. The half is found as in Rousseeuw
// and Van Driessen's FAST-MCD (1999): many random starts are concentrated on small samples, and the
// best of them on ever larger ones.
//
// If half of the points lie on a plane, the search goes on within it, and distances from the plane
// are measured by ellipsoid_widen().
#include "stats/distributions.h"
#include "stats/models/mahalanobis.h"
#include "stats/order/selection.h"

enum {
  MCD_STARTS = 500,
  MCD_START_STEPS = 2,
  MCD_MAX_STEPS = 200,
  MCD_FINALISTS = 10,
  MCD_SAMPLES = 5,         // among which the starts are shared
  MCD_SAMPLE_POINTS = 300, // in each, or MCD_POINTS_PER_RANK times the rank if that is more
  MCD_POINTS_PER_RANK = 5,
  MCD_MERGED_SAMPLES = 10, // the size of the finalists' sample, in those of the starts
  MCD_RANK_TRIALS = 20
};

// Concentration ends once a step shrinks the size by less than this.
static const double MCD_LEAST_GAIN = 1e-5;

// What a flat axis adds to the size: less than all other axes can, so a lower rank always wins.
static const double FLAT_AXIS_SIZE = -1e6;

typedef struct {
  double size;
  Ellipsoid ellipsoid;
} McdFinalist;

typedef struct {
  Task *task;
  const Points *points;
  Random random;
  int rank; // of the points as a whole
  Ellipsoid *current;
  double *workspace;
  int32_t *shuffled;                    // all the points
  int32_t *nearest;                     // the points of a subset
  double *distances, *scratch;          // by point
  McdFinalist finalists[MCD_FINALISTS]; // tightest first; an empty place has an infinite size
} McdSearch;

// log2(x), joined by straight lines between the powers of two. Unlike libm's, it is the same on
// every platform.
static double piecewise_log2(double x) {
  int exponent;
  double fraction = frexp(x, &exponent);
  return exponent + 2 * fraction - 2;
}

// Rises with the determinant of the covariance, about as its logarithm does.
static double ellipsoid_size(const Ellipsoid *ellipsoid) {
  double size = 0;
  double product = 1; // of the variances, over 2^size
  for (int axis = 0; axis < ellipsoid->dimensions; axis++) {
    if (ellipsoid->axes[axis].sd == 0) {
      size += FLAT_AXIS_SIZE;
      continue;
    }
    int exponent;
    double fraction = frexp(ellipsoid->axes[axis].sd, &exponent);
    product *= fraction * fraction;
    size += 2 * exponent;
  }
  return size + piecewise_log2(product);
}

static int32_t half_of(int32_t count, int rank) { return (count + rank + 1) / 2; }

static bool refit_current(McdSearch *search, const Points *pool, GroupRows rows) {
  return ellipsoid_fit(search->task, search->current, pool, rows, search->workspace);
}

// The pool's points whose distances are below the bound, and then those at it, up to `most` in all.
static GroupRows rows_within(McdSearch *search, const Points *pool, double bound, int32_t most) {
  int32_t count = 0;
  for (int32_t i = 0; i < pool->count; i++) {
    search->nearest[count] = i;
    count += search->distances[i] < bound;
  }
  for (int32_t i = 0; i < pool->count && count < most; i++) {
    if (search->distances[i] == bound) search->nearest[count++] = i;
  }
  return (GroupRows){.rows = search->nearest, .count = count};
}

// Refits to the nearest half of the pool, which can only tighten the ellipsoid. False on failure.
static bool concentration_step(McdSearch *search, const Points *pool) {
  ellipsoid_distances(search->task, search->current, pool, search->distances);
  if (!task_ok(search->task)) return false;
  int32_t half = half_of(pool->count, search->rank);
  for (int32_t i = 0; i < pool->count; i++) {
    search->distances[i] =
        min_real(search->distances[i], DBL_MAX); // a selection needs finite values
    search->scratch[i] = search->distances[i];
  }
  double bound = array_at_rank(search->task, search->scratch, pool->count, half - 1);
  return refit_current(search, pool, rows_within(search, pool, bound, half));
}

// Returns the size that the ellipsoid ends with.
static double concentrate(McdSearch *search, const Points *pool, int steps) {
  double size = INFINITY;
  for (int step = 0; step < steps && concentration_step(search, pool); step++) {
    double before = size;
    size = ellipsoid_size(search->current);
    if (before - size < MCD_LEAST_GAIN) break;
  }
  return size;
}

// Fits the fewest random points of the pool that span the space, or else all of them. `order` lists
// the pool's points.
static bool start_at_random(McdSearch *search, const Points *pool, int32_t *order) {
  int32_t taken = 0;
  int32_t wanted = search->rank + 1;
  do {
    wanted = (int32_t)min_int(wanted, pool->count);
    random_choose(&search->random, order + taken, pool->count - taken, wanted - taken);
    taken = wanted;
    if (!refit_current(search, pool, (GroupRows){.rows = order, .count = taken})) return false;
    wanted += 1 + wanted / 4;
  } while (search->current->rank < search->rank && taken < pool->count);
  return true;
}

// Puts the current ellipsoid in a place among the finalists, and moves it up past the larger ones.
static void keep_finalist(McdSearch *search, int place, double size) {
  McdFinalist *finalists = search->finalists;
  McdFinalist kept = {size, finalists[place].ellipsoid};
  ellipsoid_copy(&kept.ellipsoid, search->current);
  for (; place > 0 && size < finalists[place - 1].size; place--)
    finalists[place] = finalists[place - 1];
  finalists[place] = kept;
}

static void try_starts(McdSearch *search, GroupRows rows, int starts) {
  ArenaMark mark = arena_mark(search->task);
  Points pool;
  points_subset(search->task, &pool, search->points, rows);
  int32_t *order = arena_rows(search->task, rows.count);
  for (int start = 0; order && start < starts && start_at_random(search, &pool, order); start++) {
    double size = concentrate(search, &pool, MCD_START_STEPS);
    int last = MCD_FINALISTS - 1;
    if (size < search->finalists[last].size) keep_finalist(search, last, size);
  }
  arena_release(search->task, mark);
}

// Concentrates the first `count` finalists in a larger pool, and ranks them anew.
static void advance_finalists(McdSearch *search, int count, const Points *pool) {
  for (int place = 0; place < count && task_ok(search->task); place++) {
    ellipsoid_copy(search->current, &search->finalists[place].ellipsoid);
    keep_finalist(search, place, concentrate(search, pool, MCD_MAX_STEPS));
  }
}

// Leaves the current ellipsoid at the tightest half.
static bool find_tightest_half(McdSearch *search) {
  int32_t count = search->points->count;
  int32_t size = (int32_t)max_int(MCD_SAMPLE_POINTS, (int64_t)MCD_POINTS_PER_RANK * search->rank);
  int samples = (int)max_int(1, min_int(count / size, MCD_SAMPLES));
  if (samples == 1) size = count;
  random_choose(&search->random, search->shuffled, count, samples * size);
  for (int sample = 0; sample < samples; sample++) {
    try_starts(search, (GroupRows){search->shuffled, sample * size, size}, MCD_STARTS / samples);
  }

  // Among many points, a larger sample picks the one finalist that goes on to all of them.
  int finalists = MCD_FINALISTS;
  int32_t merged_size = MCD_MERGED_SAMPLES * size;
  if (count > 2 * merged_size) {
    Points merged;
    points_sample(search->task, &merged, search->points, merged_size, &search->random);
    advance_finalists(search, finalists, &merged);
    finalists = 1;
  }
  advance_finalists(search, finalists, search->points);
  if (!task_ok(search->task)) return false;
  ellipsoid_copy(search->current, &search->finalists[0].ellipsoid);
  return true;
}

// Refits to all the points that the half does not reject.
static bool reweight(McdSearch *search, Covariance *covariance) {
  const Points *points = search->points;
  int rank = search->current->rank;
  double correction = mcd_raw_correction(points->count, half_of(points->count, search->rank), rank);
  double bound = rank > 0 ? correction * chi_square_quantile(MCD_KEPT_SHARE, rank) : 0;
  ellipsoid_distances(search->task, search->current, points, search->distances);
  if (!task_ok(search->task)) return false;
  GroupRows kept = rows_within(search, points, bound, points->count);
  if (kept.count == 0) return true; // only where rounding moved the plane off its own points
  covariance->trimmed_rank = kept.count < points->count ? rank : 0;
  return refit_current(search, points, kept);
}

// One wild row can make columns look collinear, so this is the greatest rank among all the points
// and a few small samples.
static int rank_of_points(McdSearch *search) {
  const Points *points = search->points;
  if (!refit_current(search, points, (GroupRows){.count = points->count})) return 0;
  int rank = search->current->rank;
  GroupRows sample = {.rows = search->shuffled,
                      .count = (int32_t)min_int(points->count, points->dimensions + 2)};
  for (int trial = 0; trial < MCD_RANK_TRIALS && rank < points->dimensions; trial++) {
    random_choose(&search->random, search->shuffled, points->count, sample.count);
    if (!refit_current(search, points, sample)) return 0;
    rank = (int)max_int(rank, search->current->rank);
  }
  return rank;
}

// False if the points are too few to leave one out, and on failure.
static bool run_mcd_search(McdSearch *search, Covariance *covariance) {
  search->rank = rank_of_points(search);
  if (search->rank == 0) return task_ok(search->task); // all the points are the same
  if (search->points->count <= search->rank + 1) return false;
  if (!find_tightest_half(search) || !reweight(search, covariance)) return false;
  ellipsoid_widen(search->task, search->current, search->points);
  return task_ok(search->task);
}

bool mcd_fit(Task *task, Model *model, const Points *points, const MethodSettings *settings) {
  Covariance *covariance = begin_covariance(task, model);
  if (!covariance) return false;
  ArenaMark mark = arena_mark(task);
  McdSearch search = {.task = task,
                      .points = points,
                      .random = random_begin(settings->seed),
                      .current = &covariance->ellipsoid};
  search.workspace = ellipsoid_workspace(task, points->dimensions);
  search.shuffled = arena_rows(task, points->count);
  search.nearest = arena_alloc(task, points->count, sizeof(int32_t));
  search.distances = arena_alloc(task, points->stride, sizeof(double));
  search.scratch = arena_alloc(task, points->count, sizeof(double));
  for (int place = 0; place < MCD_FINALISTS; place++) {
    search.finalists[place].size = INFINITY;
    ellipsoid_begin(task, &search.finalists[place].ellipsoid, points->dimensions);
  }

  bool fitted = task_ok(task) && run_mcd_search(&search, covariance);
  if (fitted) finish_covariance(model);

  arena_release(task, mark);
  return fitted;
}
