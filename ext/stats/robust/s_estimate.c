// The fast-S algorithm of Salibian-Barrera and Yohai (2006). It improves many elemental fits by one
// step of reweighting each, and takes the best few on to convergence. Of many rows, it searches
// small random blocks, then their union, and refines only the winner on all the rows.
#include "stats/robust/mm_fit.h"

#include "base/random.h"
#include "stats/robust/bisquare.h"
#include "stats/robust/robust_rows.h"

enum {
  S_DRAWS = 500, // elemental fits, over all blocks
  S_DRAWS_PER_STEP = 10,
  S_FINALISTS = 5, // candidates that are refined to convergence
  S_BLOCKS = 5,
  S_BLOCK_ROWS = 400,
  S_BLOCK_ROWS_PER_TERM = 10, // the least, where there are many terms
  S_STEPS_PER_JUMP = 3
};

// Relative tolerances: of the scale that weights a first step, and of every other.
static const double ROUGH_SCALE_TOLERANCE = 0.05;
static const double FINE_SCALE_TOLERANCE = 1e-6;

// Refining ends at a step of this many scales. The scale is at a minimum there, so its own error is
// about the square of this.
static const double S_STEP_TOLERANCE = 1e-5;

// Elemental fits: planes that pass exactly through as many rows as there are coefficients.
// Rows are offered one at a time, and one that depends on those already taken is skipped. This is
// the nonsingular subsampling of Koller and Stahel (2017). With categories, nearly every subset
// drawn all at once would lack some level.
// Gaussian elimination with pivoting, a row at a time.
typedef struct {
  const RobustRows *rows;
  double coefficients[MAX_PLACES]; // fit the rows taken so far
  int free_count;                  // the rows still to take
  // [place][direction]: `free_count` directions in which the coefficients can move without changing
  // the fitted value of a row already taken.
  double *directions;
} ElementalFit;

// A row depends on those taken if no free direction changes its fitted value by more than this.
static const double LEAST_ELEMENTAL_PIVOT = 1e-9;

static double *directions_at(const ElementalFit *fit, int place) {
  return fit->directions + (ptrdiff_t)place * fit->rows->design.width;
}

// `workspace` has design.width^2 doubles.
static void elemental_begin(ElementalFit *fit, const RobustRows *rows, double *workspace) {
  int width = rows->design.width;
  fit->rows = rows;
  fit->directions = workspace;
  fit->free_count = 0;
  memset(fit->coefficients, 0, (size_t)width * sizeof(double));
  memset(workspace, 0, (size_t)width * width * sizeof(double));
  for (int place = 0; place < width; place++) {
    if (rows->kept.is_kept[place]) directions_at(fit, place)[fit->free_count++] = 1;
  }
}

// Returns a row's residual, and fills `effects` with how each direction changes its fitted value.
static double probe_row(const ElementalFit *fit, int32_t position, double *restrict effects) {
  const DesignMatrix *design = &fit->rows->design;
  double residual = fit->rows->response[position] - fit->coefficients[0];
  for (int k = 0; k < fit->free_count; k++) effects[k] = directions_at(fit, 0)[k];
  for (int j = 1; j < design->numeric_count; j++) {
    int place = design->numeric[j].place;
    double value = design->numeric[j].values[position];
    residual -= fit->coefficients[place] * value;
    for (int k = 0; k < fit->free_count; k++) effects[k] += directions_at(fit, place)[k] * value;
  }
  for (int j = 0; j < design->strata.category_count; j++) {
    int place = stratum_places(&design->strata, design->strata.stratum_of[position])[j];
    if (place == 0) continue;
    residual -= fit->coefficients[place];
    for (int k = 0; k < fit->free_count; k++) effects[k] += directions_at(fit, place)[k];
  }
  return residual;
}

// Returns true if it takes the row at this position.
static bool elemental_offer(ElementalFit *fit, int32_t position) {
  assert(fit->free_count > 0);
  double effects[MAX_PLACES];
  double residual = probe_row(fit, position, effects);
  int pivot = -1;
  double largest = 0;
  for (int k = 0; k < fit->free_count; k++) {
    double size = fabs(effects[k]);
    pivot = size > largest ? k : pivot;
    largest = max_real(size, largest);
  }
  if (pivot < 0 || largest <= LEAST_ELEMENTAL_PIVOT) return false;

  // Move along the pivot's direction to fit the row, and take its effect out of the others.
  // The last direction then takes the pivot's slot.
  double inverse_pivot = 1 / effects[pivot];
  int last = --fit->free_count;
  effects[pivot] = effects[last];
  for (int place = 0; place < fit->rows->design.width; place++) {
    double *directions = directions_at(fit, place);
    double multiple = directions[pivot] * inverse_pivot;
    directions[pivot] = directions[last];
    if (multiple == 0) continue;
    fit->coefficients[place] += multiple * residual;
    for (int k = 0; k < last; k++) directions[k] -= multiple * effects[k];
  }
  return true;
}

// The best candidates so far, in order of scale.
typedef struct {
  int count;
  SEstimate best[S_FINALISTS];
} Shortlist;

typedef struct {
  Task *task;
  const RegressionData *data;
  const StandardForm *form;
  Random random;
  double *elemental_workspace;
} SSearch;

// Of the residuals in `rows`. The loss falls as the scale grows, so one sum settles it.
static bool scale_is_below(const RobustRows *rows, double scale) {
  double loss = bisquare_total_loss(rows->residuals, rows->count, BISQUARE_S_TUNING * scale);
  return loss < robust_rows_target_loss(rows);
}

// Keeps a candidate if it is among the best. `rows` holds its residuals.
static void shortlist_offer(Shortlist *list, const RobustRows *rows, SEstimate *candidate) {
  if (list->count == S_FINALISTS) {
    if (!scale_is_below(rows, list->best[S_FINALISTS - 1].scale)) return;
    list->count--;
  }
  candidate->scale = robust_rows_scale(rows, candidate->scale, FINE_SCALE_TOLERANCE);
  int slot = list->count++;
  for (; slot > 0 && list->best[slot - 1].scale > candidate->scale; slot--) {
    list->best[slot] = list->best[slot - 1];
  }
  list->best[slot] = *candidate;
}

// Takes one step from some coefficients, and offers the result.
static void try_start(Shortlist *list, RobustRows *rows, const double *coefficients) {
  SEstimate candidate;
  memcpy(candidate.coefficients, coefficients, (size_t)rows->design.width * sizeof(double));
  robust_rows_find_residuals(rows, candidate.coefficients);
  double guess = list->count > 0 ? min_real(2 * list->best[0].scale, 1) : 1;
  candidate.scale = robust_rows_scale(rows, guess, ROUGH_SCALE_TOLERANCE);
  robust_rows_reweight(rows, candidate.coefficients, BISQUARE_S_TUNING * candidate.scale);
  shortlist_offer(list, rows, &candidate);
}

// Offers rows in random order until the fit is determined. `order` is a permutation of the
// positions. Those that were taken end up at its front, and their number is returned.
static int draw_elemental_fit(SSearch *search, const RobustRows *rows, int32_t *order,
                              ElementalFit *fit) {
  elemental_begin(fit, rows, search->elemental_workspace);
  int taken = 0;
  for (int32_t i = 0; i < rows->count && fit->free_count > 0; i++) {
    if (!task_tick(search->task, (int64_t)rows->design.width * fit->free_count)) break;
    random_choose(&search->random, order + i, rows->count - i, 1);
    int32_t position = order[i];
    if (!elemental_offer(fit, position)) continue;
    order[i] = order[taken];
    order[taken++] = position;
  }
  return taken;
}

// A step costs several draws, so only the best of each few is stepped from. They are compared by
// their loss at the least scale so far.
static void try_random_subsets(SSearch *search, RobustRows *rows, int draws, Shortlist *list) {
  int32_t *order = arena_rows(search->task, rows->count);
  for (int draw = 0; draw < draws && task_ok(search->task); draw += S_DRAWS_PER_STEP) {
    double limit = BISQUARE_S_TUNING * (list->count > 0 ? list->best[0].scale : 1);
    double best[MAX_PLACES] = {0};
    double least_loss = INFINITY;
    for (int i = 0; i < S_DRAWS_PER_STEP; i++) {
      ElementalFit fit;
      draw_elemental_fit(search, rows, order, &fit);
      robust_rows_find_residuals(rows, fit.coefficients);
      double loss = bisquare_total_loss(rows->residuals, rows->count, limit);
      if (loss >= least_loss) continue;
      least_loss = loss;
      memcpy(best, fit.coefficients, (size_t)rows->design.width * sizeof(double));
    }
    try_start(list, rows, best);
  }
}

static bool has_few_subsets(int32_t count, int size) {
  double subsets = 1;
  for (int i = 1; i <= size && subsets <= S_DRAWS; i++) subsets = subsets * (count - size + i) / i;
  return subsets <= S_DRAWS;
}

// Steps to the next ascending subset of 0 .. count - 1, in dictionary order. False after the last.
static bool next_subset(int32_t *subset, int size, int32_t count) {
  for (int i = size - 1; i >= 0; i--) {
    if (subset[i] == count - size + i) continue;
    subset[i]++;
    for (int k = i + 1; k < size; k++) subset[k] = subset[k - 1] + 1;
    return true;
  }
  return false;
}

static void try_every_subset(SSearch *search, RobustRows *rows, Shortlist *list) {
  int size = rows->kept.rank;
  int32_t subset[MAX_PLACES] = {0};
  for (int i = 0; i < size; i++) subset[i] = i;
  do {
    ElementalFit fit;
    elemental_begin(&fit, rows, search->elemental_workspace);
    for (int i = 0; i < size; i++) elemental_offer(&fit, subset[i]);
    try_start(list, rows, fit.coefficients);
  } while (task_ok(search->task) && next_subset(subset, size, rows->count));
}

// Near a minimum each step is a constant share of the one before, so the steps still to come sum to
// a geometric series (Aitken's extrapolation). Jumps to its end, if the scale is lower there.
static void extrapolate_steps(RobustRows *rows, SEstimate *candidate, const SEstimate *previous,
                              double step_ratio) {
  SEstimate end = *candidate;
  for (int place = 0; place < rows->design.width; place++) {
    double last_step = candidate->coefficients[place] - previous->coefficients[place];
    end.coefficients[place] += last_step * step_ratio / (1 - step_ratio);
  }
  robust_rows_find_residuals(rows, end.coefficients);
  if (scale_is_below(rows, candidate->scale)) {
    end.scale = robust_rows_scale(rows, end.scale, FINE_SCALE_TOLERANCE);
    *candidate = end;
  } else {
    robust_rows_find_residuals(rows, candidate->coefficients);
  }
}

// Each step lowers the scale. `rows` holds the candidate's residuals.
static void reweight_until_converged(RobustRows *rows, SEstimate *candidate) {
  double previous_step = 0;
  for (int i = 1; i <= MAX_REWEIGHTING_STEPS; i++) {
    SEstimate previous = *candidate;
    double limit = BISQUARE_S_TUNING * candidate->scale;
    double step = robust_rows_reweight(rows, candidate->coefficients, limit);
    candidate->scale = robust_rows_scale(rows, candidate->scale, FINE_SCALE_TOLERANCE);
    if (robust_rows_converged(rows, step, S_STEP_TOLERANCE * candidate->scale)) break;
    if (i % S_STEPS_PER_JUMP == 0 && step < previous_step) {
      extrapolate_steps(rows, candidate, &previous, step / previous_step);
    }
    previous_step = step;
  }
}

static void refine_candidate(SSearch *search, RobustRows *rows, SEstimate *candidate) {
  robust_rows_find_residuals(rows, candidate->coefficients);
  candidate->scale = robust_rows_scale(rows, candidate->scale, FINE_SCALE_TOLERANCE);
  for (int round = 0; round < MAX_RECENTERING_ROUNDS; round++) {
    double limit = BISQUARE_S_TUNING * candidate->scale;
    bool moved = recenter_sparse_terms(rows, search->data, candidate->coefficients, limit);
    if (round > 0 && !moved) break;
    reweight_until_converged(rows, candidate);
  }
}

static void refine_shortlist(SSearch *search, RobustRows *rows, Shortlist *list) {
  for (int i = 0; i < list->count; i++) refine_candidate(search, rows, &list->best[i]);
}

static void search_few_rows(SSearch *search, RobustRows *rows, Shortlist *list) {
  if (has_few_subsets(rows->count, rows->kept.rank)) {
    try_every_subset(search, rows, list);
  } else {
    try_random_subsets(search, rows, S_DRAWS, list);
  }
  refine_shortlist(search, rows, list);
}

// Rows of the source: first some that determine every term, and then S_BLOCKS random blocks.
// Every sample includes the first kind, so that none lacks a rare level.
typedef struct {
  int32_t *rows;
  int spanning_count;
  int32_t block_size;
} SampledRows;

static SampledRows sample_blocks(SSearch *search, const RobustRows *all, int32_t block_size) {
  SampledRows sampled = {.rows = arena_rows(search->task, all->count), .block_size = block_size};
  if (!sampled.rows) return sampled;
  ElementalFit fit;
  int spanning = draw_elemental_fit(search, all, sampled.rows, &fit);
  int32_t random_count = S_BLOCKS * block_size;
  assert(spanning + random_count <= all->count);
  random_choose(&search->random, sampled.rows + spanning, all->count - spanning, random_count);
  for (int32_t i = 0; i < spanning + random_count; i++) {
    sampled.rows[i] = group_row(search->data->rows, sampled.rows[i]);
  }
  sampled.spanning_count = spanning;
  return sampled;
}

// Copies the spanning rows and `count` blocks from `first` on. Returns task_ok().
static bool select_blocks(SSearch *search, const SampledRows *sampled, int first, int count,
                          const KeptTerms *kept, RobustRows *out) {
  int spanning = sampled->spanning_count;
  int32_t random_count = count * sampled->block_size;
  int32_t *rows = arena_alloc(search->task, spanning + random_count, sizeof *rows);
  if (!rows) return false;
  const int32_t *blocks = sampled->rows + spanning + (ptrdiff_t)first * sampled->block_size;
  memcpy(rows, sampled->rows, (size_t)spanning * sizeof *rows);
  memcpy(rows + spanning, blocks, (size_t)random_count * sizeof *rows);
  GroupRows chosen = {.rows = rows, .count = spanning + random_count};
  if (robust_rows_select(out, search->data, search->form, chosen))
    robust_rows_keep_terms(out, kept);
  return task_ok(search->task);
}

static void search_blocks(SSearch *search, const RobustRows *all, int32_t block_size,
                          Shortlist *list) {
  SampledRows sampled = sample_blocks(search, all, block_size);
  RobustRows block = {0};
  RobustRows merged = {0};
  select_blocks(search, &sampled, 0, S_BLOCKS, &all->kept, &merged);
  for (int i = 0; i < S_BLOCKS && select_blocks(search, &sampled, i, 1, &all->kept, &block); i++) {
    Shortlist of_block = {0};
    try_random_subsets(search, &block, S_DRAWS / S_BLOCKS, &of_block);
    for (int k = 0; k < of_block.count; k++)
      try_start(list, &merged, of_block.best[k].coefficients);
  }
  refine_shortlist(search, &merged, list);
  robust_rows_end(&block);
  robust_rows_end(&merged);
}

// The candidate with the least scale on these rows.
static SEstimate best_candidate(RobustRows *rows, Shortlist *list) {
  assert(list->count > 0);
  int best = 0;
  for (int i = 0; i < list->count; i++) {
    SEstimate *candidate = &list->best[i];
    robust_rows_find_residuals(rows, candidate->coefficients);
    candidate->scale = robust_rows_scale(rows, candidate->scale, FINE_SCALE_TOLERANCE);
    if (candidate->scale < list->best[best].scale) best = i;
  }
  return list->best[best];
}

bool s_estimate(RobustRows *rows, const RegressionData *data, const StandardForm *form,
                int64_t seed, SEstimate *out) {
  int width = rows->design.width;
  SSearch search = {.task = data->task, .data = data, .form = form, .random = random_begin(seed)};
  ArenaMark mark = arena_mark(data->task);
  search.elemental_workspace = arena_alloc(data->task, (int64_t)width * width, sizeof(double));
  if (!search.elemental_workspace) return false;

  int rank = rows->kept.rank;
  int32_t block_size = (int32_t)max_int(S_BLOCK_ROWS, (int64_t)S_BLOCK_ROWS_PER_TERM * rank);
  bool has_many_rows = rows->count > S_BLOCKS * block_size + rank;
  Shortlist list = {0};
  if (has_many_rows) {
    search_blocks(&search, rows, block_size, &list);
  } else {
    search_few_rows(&search, rows, &list);
  }
  if (task_ok(data->task)) {
    *out = best_candidate(rows, &list);
    if (has_many_rows) refine_candidate(&search, rows, out);
  }
  arena_release(data->task, mark);
  return task_ok(data->task);
}
