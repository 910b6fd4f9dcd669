// Distances by the reweighted minimum covariance determinant: the covariance of the half of the
// points that is tightest, found as in Rousseeuw and Van Driessen's FAST-MCD (1999). Many random
// starts are concentrated on small samples, and the best of them on ever larger ones.
#include "base/random.h"
#include "stats/distributions.h"
#include "stats/models/ellipsoid.h"
#include "stats/models/method.h"
#include "stats/order/selection.h"

enum { MCD_STARTS = 500, MCD_SAMPLES = 5, MCD_FINALISTS = 10, MCD_MAX_STEPS = 200 };

typedef struct {
  double size;
  double *model;
} Finalist;

typedef struct {
  Task *task;
  Random random;
  Ellipsoid ellipsoid;
  int rank; // of the points as a whole; a subset of lower rank lies on a plane
  int32_t *shuffled, *nearest;
  double *distances, *scratch;
  Finalist finalists[MCD_FINALISTS]; // tightest first
} McdSearch;

static int32_t half_of(int32_t count, int rank) { return (count + rank + 1) / 2; }

static GroupRows rows_within(McdSearch *search, GroupRows pool, double bound, int32_t most) {
  int32_t count = 0;
  for (int32_t i = 0; i < pool.count; i++) {
    search->nearest[count] = group_row(pool, i);
    count += search->distances[i] < bound;
  }
  for (int32_t i = 0; i < pool.count && count < most; i++) {
    if (search->distances[i] == bound) search->nearest[count++] = group_row(pool, i);
  }
  return (GroupRows){search->nearest, 0, count};
}

// Refits to the nearest half, which can only tighten the ellipsoid, until it stops doing so.
// Returns the size; minus infinity if the half lies on a plane.
static double concentrate(McdSearch *search, GroupRows pool, int steps) {
  double size = INFINITY;
  for (int32_t half = half_of(pool.count, search->rank); steps > 0; steps--) {
    ellipsoid_distances(&search->ellipsoid, pool, search->distances);
    if (!task_ok(search->task)) break;
    Selection selection;
    memcpy(search->scratch, search->distances, (size_t)pool.count * sizeof(double));
    selection_begin(&selection, search->task, search->scratch, pool.count);
    GroupRows nearest = rows_within(search, pool, selection_at(&selection, half - 1), half);
    if (ellipsoid_fit(&search->ellipsoid, nearest) < search->rank) return -INFINITY;
    double before = size;
    size = ellipsoid_size(&search->ellipsoid);
    if (before - size < 1e-5) break;
  }
  return size;
}

// Fits the fewest random rows of the pool that span the space.
static bool start_at_random(McdSearch *search, int32_t *pool, int32_t count) {
  for (int32_t taken = 0, wanted = search->rank + 1; taken < count; wanted += 1 + wanted / 4) {
    wanted = (int32_t)min_int(wanted, count);
    random_choose(&search->random, pool + taken, count - taken, wanted - taken);
    taken = wanted;
    int rank = ellipsoid_fit(&search->ellipsoid, (GroupRows){pool, 0, taken});
    if (rank < 0 || rank >= search->rank) return rank >= 0;
  }
  return false;
}

static size_t model_bytes(const McdSearch *search) {
  return (size_t)ols_doubles(search->ellipsoid.model.width) * sizeof(double);
}

static void rank_finalist(Finalist *finalists, int place) {
  Finalist moving = finalists[place];
  for (; place > 0 && moving.size < finalists[place - 1].size; place--) {
    finalists[place] = finalists[place - 1];
  }
  finalists[place] = moving;
}

static void keep_finalist(McdSearch *search, int place, double size) {
  memcpy(search->finalists[place].model, search->ellipsoid.model.totals, model_bytes(search));
  search->finalists[place].size = size;
  rank_finalist(search->finalists, place);
}

// Carries the first `count` finalists on in a larger pool. A plane there proves nothing unless the
// pool is all the points, so such a finalist goes on as it was. Returns whether one was met.
static bool advance_finalists(McdSearch *search, int count, GroupRows pool, int steps) {
  bool plane = false;
  for (int i = 0; i < count && search->finalists[i].size < INFINITY; i++) {
    memcpy(search->ellipsoid.model.totals, search->finalists[i].model, model_bytes(search));
    double size = concentrate(search, pool, steps);
    plane |= size == -INFINITY;
    if (isfinite(size)) keep_finalist(search, i, size);
  }
  return plane;
}

// Leaves the ellipsoid at the tightest half; false if that lies on a plane.
static bool find_tightest_half(McdSearch *search, int32_t count) {
  int32_t size = (int32_t)max_int(300, (int64_t)5 * search->rank);
  int32_t samples = (int32_t)max_int(1, min_int(count / size, MCD_SAMPLES));
  if (samples == 1) size = count;
  random_choose(&search->random, search->shuffled, count, samples * size);
  bool plane = false;
  for (int start = 0; start < MCD_STARTS && task_ok(search->task); start++) {
    int32_t *pool = search->shuffled + (ptrdiff_t)(start % samples) * size;
    if (!start_at_random(search, pool, size)) continue;
    double found = concentrate(search, (GroupRows){pool, 0, size}, 2);
    plane |= samples == 1 && found == -INFINITY;
    if (isfinite(found) && found < search->finalists[MCD_FINALISTS - 1].size) {
      keep_finalist(search, MCD_FINALISTS - 1, found);
    }
  }
  if (search->finalists[0].size == INFINITY) { // every sample led to a plane: start from all
    ellipsoid_fit(&search->ellipsoid, (GroupRows){.count = count});
    keep_finalist(search, 0, DBL_MAX);
  }
  bool large = count > 20 * size;
  if (large) {
    random_choose(&search->random, search->shuffled, count, 10 * size);
    advance_finalists(search, MCD_FINALISTS, (GroupRows){search->shuffled, 0, 10 * size},
                      MCD_MAX_STEPS);
  }
  plane |= advance_finalists(search, large ? 1 : MCD_FINALISTS, (GroupRows){.count = count},
                             MCD_MAX_STEPS);
  memcpy(search->ellipsoid.model.totals, search->finalists[0].model, model_bytes(search));
  return !plane;
}

// The covariance of the nearest `share` of normal points is too small by this factor.
static double trimming_factor(double share, int rank) {
  return share / chi_square_share_below(chi_square_quantile(share, rank), rank + 2);
}

// And in a small sample by 1 / (1 - bias), where the bias falls as a power of n. The constants were
// fitted by Pison, Van Aelst and Willems (2002), and are those of R's robustbase. Past two columns
// they give the bias at n = 2 p^2 and n = 3 p^2.
static double small_sample_factor(int32_t n, int rank, bool reweighted) {
  static const double few[2][2][2] = {
      {{0.262024211897, 0.604756680630}, {0.673292623522, 0.691365864962}},
      {{1.110981434150, 1.518289027045}, {3.111017129090, 1.914010567219}}};
  static const double many[2][2][2] = {
      {{1.427645716878, 1.262633369322}, {1.061411159817, 1.289079914404}},
      {{1.028425727248, 1.676598830819}, {0.268002734509, 1.359685628936}}};
  double bias;
  if (rank <= 2) {
    bias = exp(few[reweighted][rank - 1][0]) / pow(n, few[reweighted][rank - 1][1]);
  } else {
    double at_two = many[reweighted][0][0] / pow(rank, many[reweighted][0][1]);
    double at_three = many[reweighted][1][0] / pow(rank, many[reweighted][1][1]);
    bias = at_two * pow(n / (2.0 * rank * rank), log(at_three / at_two) / log(1.5));
  }
  return 1 / (1 - min_real(bias, 0.9));
}

// Refits to all the points that the half does not reject at 97.5%. False if they lie on a plane.
static bool score_reweighted(McdSearch *search, int32_t count, double *scores) {
  GroupRows all = {.count = count};
  int rank = search->rank;
  double factor = trimming_factor((double)half_of(count, rank) / count, rank) *
                  small_sample_factor(count, rank, false);
  ellipsoid_distances(&search->ellipsoid, all, search->distances);
  if (!task_ok(search->task)) return false;
  GroupRows kept = rows_within(search, all, factor * chi_square_quantile(0.975, rank), 0);
  if (ellipsoid_fit(&search->ellipsoid, kept) < rank) return false;
  factor = kept.count == count ? 1
                               : trimming_factor((double)kept.count / count, rank) *
                                     small_sample_factor(count, rank, true);
  ellipsoid_distances(&search->ellipsoid, all, scores);
  for (int32_t i = 0; i < count; i++) scores[i] /= factor;
  return true;
}

// One wild row can make columns look collinear, so a few small samples have a say too.
static int rank_of_points(McdSearch *search, int32_t count, int dimensions) {
  int rank = ellipsoid_fit(&search->ellipsoid, (GroupRows){.count = count});
  int32_t size = (int32_t)min_int(count, dimensions + 2);
  for (int i = 0; i < 20 && rank < dimensions && task_ok(search->task); i++) {
    random_choose(&search->random, search->shuffled, count, size);
    rank = (int)max_int(rank,
                        ellipsoid_fit(&search->ellipsoid, (GroupRows){search->shuffled, 0, size}));
  }
  return rank;
}

void score_mcd(Task *task, const Points *points, const MethodSettings *settings, Scoring *out) {
  int32_t count = points->count;
  int64_t model_size = ols_doubles(points->dimensions + 1);
  McdSearch search = {task,
                      random_begin(settings->seed),
                      .shuffled = all_rows(task, count),
                      .nearest = task_alloc(task, (int64_t)count + 1, sizeof(int32_t)),
                      .distances = task_alloc(task, count, sizeof(double)),
                      .scratch = task_alloc(task, count, sizeof(double))};
  ellipsoid_begin(&search.ellipsoid, task, points);
  double *models = task_alloc(task, MCD_FINALISTS * model_size, sizeof(double));
  if (models) {
    for (int i = 0; i < MCD_FINALISTS; i++) {
      search.finalists[i] = (Finalist){INFINITY, models + i * model_size};
    }
    search.rank = rank_of_points(&search, count, points->dimensions);
    out->threshold = ellipsoid_threshold(search.rank);
    if (search.rank == 0) memset(out->scores, 0, (size_t)count * sizeof(double));
    bool enough = search.rank > 0 && count > search.rank + 1;
    if (enough &&
        !(find_tightest_half(&search, count) && score_reweighted(&search, count, out->scores))) {
      task_fail(task,
                "most rows lie on one plane, as when a column is mostly one value, so 'mcd' has no "
                "covariance to measure by; use 'iforest' or 'lof', or leave that column out");
    }
  }
  ellipsoid_end(&search.ellipsoid);
  sqlite3_free(models);
  sqlite3_free(search.shuffled);
  sqlite3_free(search.nearest);
  sqlite3_free(search.distances);
  sqlite3_free(search.scratch);
}
