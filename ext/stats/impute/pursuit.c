// Half of the features are taken for their correlation with what those before them leave
// unexplained (orthogonal matching pursuit). The rest are taken for their correlation with the
// target itself. These repeat one another, and so can stand in for one that a row lacks.
#include "stats/impute/pursuit.h"

#include "stats/linear/matrix.h"

enum { PURSUIT_ROWS = 1024, FEWEST_FEATURE_VALUES = 4 };

// The best of many useless features looks useful, and no later test on the same rows can tell.
// So only one feature for this many rows is taken without a significant correlation.
enum { ROWS_PER_DOUBTFUL_FEATURE = 24 };

// The squared length below which a vector is taken to be rounding noise.
#define NEGLIGIBLE_SQUARE 1e-6

// Vectors have a value for each sampled row.
typedef struct {
  int32_t rows;
  int count;
  double *vectors;   // one for each feature, of unit length; made orthogonal as they are taken
  double *residual;  // of the target
  double *relevance; // each feature's squared correlation with the target
  double *scores;
  bool *usable, *taken;
  int doubtful_left;
} Pursuit;

static double *pursuit_vector(const Pursuit *pursuit, int feature) {
  return pursuit->vectors + (ptrdiff_t)feature * pursuit->rows;
}

// Takes from `vector` its projection on `direction`.
VECTORIZED static void project_out(double *vector, const double *direction, int32_t rows) {
  double square = dot_product(direction, direction, rows);
  if (square < NEGLIGIBLE_SQUARE) return;
  double share = dot_product(vector, direction, rows) / square;
  add_multiple(vector, direction, -share, rows);
}

// Centres the values, with 0 for a missing one, and scales them to unit length. Returns false, and
// writes nothing, if they are too few or all the same.
static bool normalize_vector(const float *values, int32_t count, double *out) {
  double present = 0, sum = 0, squares = 0;
  for (int32_t i = 0; i < count; i++) {
    if (isnan(values[i])) continue;
    present++;
    sum += values[i];
    squares += (double)values[i] * values[i];
  }
  if (present < FEWEST_FEATURE_VALUES) return false;
  double mean = sum / present;
  double spread = squares - sum * mean;
  if (spread <= 1e-9 * squares) return false;
  double factor = 1 / sqrt(spread);
  for (int32_t i = 0; i < count; i++) {
    out[i] = isnan(values[i]) ? 0 : (values[i] - mean) * factor;
  }
  return true;
}

// Says whether a feature with this correlation may be taken. To be significant it must pass what
// the best of as many useless features would reach (Foster and George, 1994).
static bool admit_feature(Pursuit *pursuit, double squared_correlation) {
  double statistic = -pursuit->rows * log1p(-min_real(squared_correlation, 1));
  if (statistic > 2 * log(pursuit->count) + 2) return true;
  if (pursuit->doubtful_left == 0) return false;
  pursuit->doubtful_left--;
  return true;
}

// Sets each feature's score to the square of its inner product with the residual.
VECTORIZED static void score_features(Task *task, const Pursuit *pursuit, double *scores) {
  for (int i = 0; i < pursuit->count && task_tick(task, pursuit->rows / 8); i++) {
    double product = dot_product(pursuit_vector(pursuit, i), pursuit->residual, pursuit->rows);
    scores[i] = product * product;
  }
}

// The feature with the highest score among those that are still to be had.
static int best_feature(const Pursuit *pursuit, const double *scores) {
  int best = -1;
  for (int i = 0; i < pursuit->count; i++) {
    if (!pursuit->usable[i] || pursuit->taken[i]) continue;
    if (best < 0 || scores[i] > scores[best]) best = i;
  }
  assert(best >= 0);
  return best;
}

// Takes the feature that best fits the residual, if it may, and removes its part from the residual.
static bool take_by_residual(Task *task, Pursuit *pursuit) {
  int32_t rows = pursuit->rows;
  double unexplained = dot_product(pursuit->residual, pursuit->residual, rows);
  score_features(task, pursuit, pursuit->scores);
  if (!task_ok(task) || unexplained < NEGLIGIBLE_SQUARE) return false;
  int best = best_feature(pursuit, pursuit->scores);
  double *vector = pursuit_vector(pursuit, best);
  for (int i = 0; i < pursuit->count; i++) {
    if (pursuit->taken[i]) project_out(vector, pursuit_vector(pursuit, i), rows);
  }
  project_out(pursuit->residual, vector, rows);
  double left = dot_product(pursuit->residual, pursuit->residual, rows);
  pursuit->taken[best] = admit_feature(pursuit, 1 - left / unexplained);
  return pursuit->taken[best];
}

static bool take_by_relevance(Pursuit *pursuit) {
  int best = best_feature(pursuit, pursuit->relevance);
  pursuit->taken[best] = admit_feature(pursuit, pursuit->relevance[best]);
  return pursuit->taken[best];
}

// More than `limit` features are usable.
static void pursue(Task *task, Pursuit *pursuit, int limit) {
  pursuit->doubtful_left = pursuit->rows / ROWS_PER_DOUBTFUL_FEATURE;
  score_features(task, pursuit, pursuit->relevance);
  int count = 0;
  while (2 * count < limit && take_by_residual(task, pursuit)) count++;
  while (count < limit && task_ok(task) && take_by_relevance(pursuit)) count++;
}

void keep_useful_features(Task *task, Features *features, RowValues known, int limit) {
  int32_t rows = (int32_t)min_int(known.count, PURSUIT_ROWS);
  known.count = rows;
  Pursuit pursuit = {.rows = rows, .count = features->count};
  ArenaMark mark = arena_mark(task);
  pursuit.vectors = arena_alloc_zeroed(task, (int64_t)pursuit.count * rows, sizeof(double));
  pursuit.residual = arena_alloc_zeroed(task, rows, sizeof(double));
  pursuit.relevance = arena_alloc(task, pursuit.count, sizeof(double));
  pursuit.scores = arena_alloc(task, pursuit.count, sizeof(double));
  pursuit.usable = arena_alloc(task, pursuit.count, sizeof(bool));
  pursuit.taken = arena_alloc_zeroed(task, pursuit.count, sizeof(bool));
  int usable = 0;
  for (int i = 0; i < pursuit.count && task_tick(task, rows); i++) {
    float values[PURSUIT_ROWS];
    feature_read(features, i, SCALE_LOG, known, values, 1);
    pursuit.usable[i] = normalize_vector(values, rows, pursuit_vector(&pursuit, i));
    usable += pursuit.usable[i];
  }
  if (task_ok(task) && usable > limit) {
    normalize_vector(known.values[SCALE_LOG], rows, pursuit.residual);
    pursue(task, &pursuit, limit);
  }
  if (task_ok(task)) features_keep(features, usable > limit ? pursuit.taken : pursuit.usable);
  arena_release(task, mark);
}
