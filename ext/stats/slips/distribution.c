#include "stats/slips/distribution.h"

// Probabilities stop here, so that their ratios stay finite.
#define LEAST_PROBABILITY 1e-100

enum { FIT_CELLS = 2048, FIT_ROUNDS = 10 };

// In the column's standard deviations: however exact a regression is, a bell is no narrower. Exact
// relations are weighed apart.
#define LEAST_SPREAD 0.01

// A bell as wide as this many steps gives its middle number a probability of about 1.
#define STEP_SPREAD 0.4

// The fit takes this share of the cells for errors, which must not be learnt as tails.
#define ERROR_SHARE 0.01

// No part has less weight than this many cells give it.
#define LEAST_PART_CELLS 0.02

// The share of the errors of unknown cause that write anything at all.
#define WILD_SHARE 0.2

// Values of a sign that the column all but lacks are rare, however near they lie: with n of them,
// the density is multiplied by (n + SIGN_PRIOR) / SIGN_CELLS, up to 1.
#define SIGN_PRIOR 0.1
#define SIGN_CELLS 5.0

#define NU 7
// Student's densities, with 7, 3 and 1 degrees of freedom.
static double bell_density(double squared_z) {
  double base = 1 / (1 + squared_z / NU);
  return (0.39894 * (1 - 0.25 / NU)) *
         (NU == 7    ? base * base * base * base
          : NU == 15 ? (base * base) * (base * base) * (base * base) * (base * base)
                     : pow(base, (NU + 1) / 2));
}

static double heavy_density(double z) {
  double base = 1 / (1 + z * z / 3);
  return 0.36755 * base * base;
}

static double cauchy_density(double z, double scale) {
  return 0.31831 * scale / (scale * scale + z * z);
}

// A number on each scale.
typedef struct {
  double z[SCALE_COUNT], slope[SCALE_COUNT];
  double step, column_density, sparseness;
} Scores;

#define SHAPE_REACH 8.0
#define SHAPE_STEP (2 * SHAPE_REACH / (SHAPE_POINTS - 1))
// About how many of the column's other values lie within a bandwidth of a standard score.
static double values_near(const Expectation *cell, double z) {
  const Distribution *of = cell->of;
  double place = (z + SHAPE_REACH) / SHAPE_STEP;
  if (!(place >= 0 && place < SHAPE_POINTS - 1)) return 0;
  const float *at = of->shape + (int)place;
  double count = at[0] + (place - (int)place) * (at[1] - at[0]);
  double from_own = (z - cell->own_score) / of->bandwidth;
  return fabs(from_own) < 4 ? max_real(count - exp(-from_own * from_own / 2), 0) : count;
}

static Scores scores_of(const Expectation *cell, double x) {
  const Distribution *of = cell->of;
  Scores scores = {.step = step_at(of->roundness, x)};
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    scores.z[scale] = variable_standardize(of->variable, scale, x);
    scores.slope[scale] = variable_slope(of->variable, scale, x);
  }
  double z = scores.z[SCALE_LOG], near = values_near(cell, z), heavy = 0.1;
  double shape = 0.39894 * near / of->bandwidth / of->variable->count;
  scores.column_density =
      ((1 - heavy) * shape + heavy * heavy_density(z)) * scores.slope[SCALE_LOG] + DBL_MIN;
  scores.sparseness = 1 / (1 + near * 0.3);
  return scores;
}

// Where the column has few values, a number is a new one however much the others repeat.
static double repeat_chance(const Distribution *distribution, const Scores *x) {
  return distribution->repeat_share * (1 - x->sparseness);
}

static void fit_shape(Distribution *distribution) {
  const Variables *table = distribution->table;
  const float *scores = coded_column(&table->coded, distribution->column, SCALE_LOG);
  double bins[SHAPE_POINTS] = {0}, count = distribution->variable->count;
  for (int32_t i = 0; i < table->rows.count; i++) {
    if (fabs(scores[i]) < SHAPE_REACH) bins[(int)((scores[i] + SHAPE_REACH) / SHAPE_STEP + 0.5)]++;
  }
  double bandwidth = distribution->bandwidth = 0.9 * pow(count, -0.2);
  for (int distance = 0; distance * SHAPE_STEP < 4 * bandwidth; distance++) {
    double z = distance * SHAPE_STEP / bandwidth;
    double kernel = exp(-z * z / 2);
    for (int i = 0; i + distance < SHAPE_POINTS; i++) {
      distribution->shape[i] += (float)(kernel * bins[i + distance]);
      if (distance > 0) distribution->shape[i + distance] += (float)(kernel * bins[i]);
    }
  }
}

// The density of one scale's bell, and the square of the number's distance from its centre.
static double part_density(const Distribution *distribution, Bell bell, const Scores *x,
                           VariableScale scale, double *squared_z) {
  double spread = bell.spread * distribution->stretches[scale];
  double rounding = STEP_SPREAD * x->step * x->slope[scale];
  double variance =
      spread * spread + bell.gap_variance + rounding * rounding + LEAST_SPREAD * LEAST_SPREAD;
  double error = x->z[scale] - bell.center;
  *squared_z = error * error / variance;
  return bell_density(*squared_z) / sqrt(variance) * x->slope[scale];
}

static double sign_factor(const Expectation *cell, double x) {
  const Distribution *of = cell->of;
  double count = of->positives - (cell->own > 0);
  if (x <= 0) count = of->negatives - (cell->own < 0);
  if (x == 0) count += of->zeros - (cell->own == 0) + 1;
  return min_real((count + SIGN_PRIOR) / SIGN_CELLS, 1);
}

static double share_in_column(const Expectation *cell, double x) {
  int32_t others = frequency_of(&cell->of->values, x) - (cell->own == x);
  return (double)others / cell->of->variable->count;
}

// The bells were fitted to rows that have some, and say nothing of one that has none.
static bool lacks_predictors(const Expectation *cell) {
  return !cell->prediction->is_informed && column_model_has_features(cell->of->model);
}

double share_lost_to_gaps(const Expectation *cell) {
  return lacks_predictors(cell) ? 1 : min_real(cell->prediction->bells[SCALE_LOG].gap_variance, 1);
}

static double mixture_density(const Expectation *cell, const Scores *x) {
  const Distribution *of = cell->of;
  if (lacks_predictors(cell)) return (1 - of->weights[PART_NEIGHBORS]) * x->column_density;
  double density = of->weights[PART_COLUMN] * x->column_density, squared_z;
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    density +=
        of->weights[scale] * part_density(of, cell->prediction->bells[scale], x, scale, &squared_z);
  }
  return density;
}

double density_at(const Expectation *cell, double x) {
  if (!isfinite(x)) return DBL_MIN;
  Scores scores = scores_of(cell, x);
  return max_real(mixture_density(cell, &scores) * sign_factor(cell, x), DBL_MIN);
}

static double bounded_probability(double probability) {
  return min_real(max_real(probability, LEAST_PROBABILITY), 1);
}

double probability_of(const Expectation *cell, double x) {
  if (!isfinite(x)) return LEAST_PROBABILITY;
  const Distribution *of = cell->of;
  Scores scores = scores_of(cell, x);
  double share = share_in_column(cell, x);
  double repeat = repeat_chance(of, &scores);
  double width = (1 - repeat) * width_at(of->roundness, x) * sign_factor(cell, x);
  if (share == 0) return bounded_probability(mixture_density(cell, &scores) * width);
  width += repeat * share / scores.column_density;
  double near =
      cell->prediction->is_informed ? share_of_neighbors(of->model, cell->prediction, x) : share;
  double zero = x == 0 ? 0.1 * share : 0;
  return bounded_probability(mixture_density(cell, &scores) * width +
                             of->weights[PART_NEIGHBORS] * near + zero);
}

// Half of it lies within a few standard deviations, and half within a few powers of ten.
static double wild_density(const Distribution *distribution, const Scores *x) {
  double z = x->z[SCALE_LOG], per_e_fold = 1 / distribution->variable->moments[SCALE_LOG].sd;
  return (cauchy_density(z, 3) + cauchy_density(z, 1 + 3 * per_e_fold)) / 2 * x->slope[SCALE_LOG];
}

double stray_density_at(const Expectation *cell, double x) {
  if (!isfinite(x)) return 1;
  Scores scores = scores_of(cell, x);
  return (1 - WILD_SHARE) * scores.column_density * sign_factor(cell, x) +
         WILD_SHARE * wild_density(cell->of, &scores);
}

double stray_probability_of(const Expectation *cell, double x) {
  if (!isfinite(x)) return 1;
  const Distribution *of = cell->of;
  Scores scores = scores_of(cell, x);
  double width = width_at(of->roundness, x), near = of->weights[PART_NEIGHBORS];
  double repeats = (near + (1 - near) * of->repeat_share) * (1 - scores.sparseness);
  double as_new = scores.column_density * width * sign_factor(cell, x);
  double of_column = (1 - repeats) * as_new + repeats * share_in_column(cell, x);
  double wild = wild_density(of, &scores) * width;
  return min_real(max_real((1 - WILD_SHARE) * of_column + WILD_SHARE * wild, 1e-60), 1);
}

double surprise_at(const Expectation *cell, double x) {
  double center = predicted_value(cell->of->model, cell->prediction);
  return density_at(cell, center) / density_at(cell, x);
}

double relative_spread(const Expectation *cell) {
  return cell->prediction->bells[SCALE_LOG].spread * cell->of->stretches[SCALE_LOG] *
         cell->of->variable->moments[SCALE_LOG].sd;
}

IntervalOdds weigh_interval(const Expectation *cell, Interval interval) {
  IntervalOdds odds = {NAN, 0, 0};
  if (!isfinite(interval.high - interval.low)) return odds;
  double numbers[MOST_ROUND_NUMBERS];
  int count = round_numbers_between(cell->of->roundness, interval.low, interval.high, numbers);
  for (int i = 0; i < count; i++) {
    double probability = probability_of(cell, numbers[i]);
    odds.total += probability;
    if (probability <= odds.probability) continue;
    odds.number = numbers[i];
    odds.probability = probability;
  }
  // The other numbers of the interval, if it is longer than a step.
  double length = interval.high - interval.low - count * step_at(cell->of->roundness, odds.number);
  double density = density_at(cell, odds.number) * (1 - cell->of->repeat_share);
  odds.total = min_real(odds.total + max_real(length, 0) * density, 1);
  return odds;
}

Expectation expectation_of(const Distribution *distribution, const Prediction *prediction,
                           int32_t id) {
  const Variables *table = distribution->table;
  double own = id < table->rows.count ? variable_value(table, distribution->column, id) : NAN;
  double own_score = id < table->rows.count
                         ? coded_column(&table->coded, distribution->column, SCALE_LOG)[id]
                         : NAN;
  return (Expectation){distribution, prediction, own, own_score};
}

// What EM needs of a cell, which was predicted without its row.
typedef struct {
  Scores x;
  Bell bells[SCALE_COUNT];
  double column_density;
  double new_width, repeat_width; // the two terms that f is multiplied by
  double near, stray;
} FittedCell;

static int32_t predict_fitted_cells(const Distribution *distribution, Task *task, FittedCell *cells,
                                    int32_t most) {
  const Variables *table = distribution->table;
  Prediction *predictions = arena_alloc(task, min_int(most, TREE_BATCH), sizeof *predictions);
  int32_t count = 0;
  for (int32_t next = 0; next < table->rows.count && count < most && task_ok(task);) {
    int32_t positions[TREE_BATCH], size = 0;
    for (; next < table->rows.count && size < min_int(TREE_BATCH, most - count); next++) {
      if (coded_has(&table->coded, distribution->column, next)) positions[size++] = next;
    }
    if (!column_model_predict(distribution->model, task, &table->coded, positions, size,
                              predictions))
      break;
    for (int32_t i = 0; i < size; i++) {
      Expectation cell = expectation_of(distribution, &predictions[i], positions[i]);
      if (lacks_predictors(&cell)) continue;
      FittedCell *fitted = &cells[count++];
      fitted->x = scores_of(&cell, cell.own);
      memcpy(fitted->bells, predictions[i].bells, sizeof fitted->bells);
      fitted->column_density = fitted->x.column_density;
      double share = share_in_column(&cell, cell.own);
      fitted->new_width = width_at(distribution->roundness, cell.own);
      fitted->repeat_width = share / fitted->column_density;
      fitted->near = predictions[i].is_informed
                         ? share_of_neighbors(distribution->model, &predictions[i], cell.own)
                         : share;
      fitted->stray = wild_density(distribution, &fitted->x);
    }
  }
  return count;
}

// One round of EM. The stretches are drawn towards where they are, as if by PRIOR_CELLS more cells.
static void refit_mixture(Distribution *fit, const FittedCell *cells, int32_t count) {
  enum { PRIOR_CELLS = 5 };
  double totals[PART_COUNT] = {0}, squares[SCALE_COUNT] = {0}, repeats = 0, news = 0, smooth = 0;
  for (const FittedCell *cell = cells; cell < cells + count; cell++) {
    double repeat = repeat_chance(fit, &cell->x), repeated = repeat * cell->repeat_width;
    double width = (1 - repeat) * cell->new_width + repeated;
    double new_by_choice = (1 - fit->repeat_share) * (1 - cell->x.sparseness) * cell->new_width;
    double parts[PART_COUNT], squared_z[SCALE_COUNT];
    for (int scale = 0; scale < SCALE_COUNT; scale++) {
      parts[scale] =
          width * part_density(fit, cell->bells[scale], &cell->x, scale, &squared_z[scale]);
    }
    parts[PART_COLUMN] = width * cell->column_density;
    parts[PART_NEIGHBORS] = cell->near;
    double total = fit->error_share * ((1 - WILD_SHARE) * parts[PART_COLUMN] +
                                       WILD_SHARE * cell->stray * cell->new_width);
    for (int part = 0; part < PART_COUNT; part++) total += fit->weights[part] * parts[part];
    if (!(total > 0 && isfinite(total))) continue;
    for (int part = 0; part < PART_COUNT; part++) {
      double share = fit->weights[part] * parts[part] / total;
      totals[part] += share;
      if (part < SCALE_COUNT)
        squares[part] += share * squared_z[part] * (NU + 1) / (NU + squared_z[part]);
      if (part != PART_NEIGHBORS) smooth += share;
      if (part != PART_NEIGHBORS && share > 0)
        repeats += share * repeated / width, news += share * new_by_choice / width;
    }
  }
  double all = smooth + totals[PART_NEIGHBORS] + 2 + 2 * 0.1;
  for (int part = 0; part < PART_COUNT; part++)
    fit->weights[part] = (totals[part] + (part < SCALE_COUNT ? 1 : 0.1)) / all;
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    fit->stretches[scale] *= sqrt((squares[scale] + PRIOR_CELLS) / (totals[scale] + PRIOR_CELLS));
  }
  fit->repeat_share = (repeats + 0.5) / (repeats + news + 1);
}

static void fit_mixture(Distribution *fit, Task *task) {
  ArenaMark mark = arena_mark(task);
  int32_t most = (int32_t)min_int(fit->variable->count, FIT_CELLS);
  FittedCell *cells = arena_alloc(task, most, sizeof *cells);
  int32_t count = predict_fitted_cells(fit, task, cells, most);
  for (int part = 0; part < PART_COUNT; part++)
    fit->weights[part] = part == PART_COLUMN ? 0.003 : 0.32;
  for (int scale = 0; scale < SCALE_COUNT; scale++) fit->stretches[scale] = 0.8;
  fit->repeat_share = 0.3;
  for (int round = 0; round < FIT_ROUNDS && task_tick(task, 32 * (int64_t)count); round++) {
    refit_mixture(fit, cells, count);
  }
  double sum = 0;
  for (int part = 0; part < PART_COUNT; part++) {
    sum += fit->weights[part] = max_real(fit->weights[part] - 0.0, LEAST_PART_CELLS / (count + 1));
  }
  for (int part = 0; part < PART_COUNT; part++) fit->weights[part] /= sum;
  arena_release(task, mark);
}

void distribution_fit(Distribution *distribution, Task *task, const Variables *table, int column,
                      const Roundness *roundness, double error_share) {
  const Variable *variable = &table->variables[column];
  assert(variable->count > 0);
  *distribution =
      (Distribution){table, column, variable, .roundness = roundness, .error_share = error_share};
  distribution->model = column_model_fit(task, table, column, MODEL_JUDGES);
  distribution->values = rank_levels(task, variable->source.values, table->rows);
  if (!task_ok(task)) return;
  for (int32_t i = 0; i < table->rows.count; i++) {
    double x = variable_value(table, column, i);
    distribution->negatives += x < 0;
    distribution->zeros += x == 0;
    distribution->positives += x > 0;
  }
  fit_shape(distribution);
  fit_mixture(distribution, task);
}

void distribution_end(Distribution *distribution) {
  column_model_free(distribution->model);
  levels_end(&distribution->values);
  *distribution = (Distribution){0};
}
