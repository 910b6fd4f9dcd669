#include "stats/slips/distribution.h"

// Probabilities stop here, so that their ratios stay finite. A stray's stop sooner, so that a
// number which is past both limits is an error.
#define LEAST_PROBABILITY 1e-100
#define LEAST_STRAY_PROBABILITY 1e-60

// In the column's standard deviations: however exact a regression is, a bell is no narrower. Exact
// relations are weighed apart.
#define LEAST_SPREAD 0.01

// A bell as wide as this many steps gives its middle number a probability of about 1.
#define STEP_SPREAD 0.4

// The share of the column's own density that is a heavy tail, beyond the values that it has.
#define HEAVY_SHARE 0.1

// With so many other values near it, a number is as likely to be new as the column's habits allow.
#define SPARSE_VALUES 3.0

// Values of a sign that the column all but lacks are rare, however near they lie: with n of them,
// the density is multiplied by (n + SIGN_PRIOR) / SIGN_CELLS, up to 1.
#define SIGN_PRIOR 0.1
#define SIGN_CELLS 5.0

// A zero means "none", whatever the row suggests, for this share of the column's zeros.
#define FREE_ZERO_SHARE 0.1

// Student's densities with 7, 3 and 1 degrees of freedom, and the normal one at 0.
static double student_7(double squared_z) {
  double base = 1 / (1 + squared_z / BELL_DEGREES);
  return 0.38499 * (base * base) * (base * base);
}

static double student_3(double z) {
  double base = 1 / (1 + z * z / 3);
  return 0.36755 * base * base;
}

static double student_1(double z, double scale) {
  return 0.31831 * scale / (scale * scale + z * z);
}

#define NORMAL_PEAK 0.39894

Expectation expectation_of(const Distribution *distribution, const Prediction *prediction,
                           int32_t id) {
  Expectation cell = {distribution, prediction, NAN, NAN};
  const Variables *table = distribution->table;
  if (id >= table->rows.count) return cell;
  cell.own = variable_value(table, distribution->column, id);
  cell.own_score = coded_column(&table->coded, distribution->column, SCALE_LOG)[id];
  return cell;
}

static double other_values_near(const Expectation *cell, double z) {
  double place = (z + SHAPE_REACH) * SHAPE_POINTS_PER_SD;
  if (!(place >= 0 && place < SHAPE_POINTS - 1)) return 0;
  const float *at = cell->of->shape + (int)place;
  double count = at[0] + (place - (int)place) * (at[1] - at[0]);
  double from_own = (z - cell->own_score) / cell->of->bandwidth;
  return isnan(from_own) ? count : max_real(count - exp(-from_own * from_own / 2), 0);
}

Location locate_number(const Expectation *cell, double x) {
  const Distribution *of = cell->of;
  Location at = {.step = step_at(of->roundness, x)};
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    at.z[scale] = variable_standardize(of->variable, scale, x);
    at.slope[scale] = variable_slope(of->variable, scale, x);
  }
  double z = at.z[SCALE_LOG], near = other_values_near(cell, z);
  double kernels = NORMAL_PEAK * near / of->bandwidth / of->variable->count;
  double density = (1 - HEAVY_SHARE) * kernels + HEAVY_SHARE * student_3(z);
  at.column_density = density * at.slope[SCALE_LOG] + DBL_MIN;
  at.sparseness = SPARSE_VALUES / (SPARSE_VALUES + near);

  // Half of the wild errors lie within a few standard deviations, and half within a few powers of
  // e.
  double e_fold = 1 / of->variable->moments[SCALE_LOG].sd;
  at.wild_density = (student_1(z, 3) + student_1(z, 1 + 3 * e_fold)) / 2 * at.slope[SCALE_LOG];
  return at;
}

double bell_density(const Distribution *distribution, Bell bell, VariableScale scale,
                    const Location *x, double *squared_z) {
  double spread = bell.spread * distribution->stretches[scale];
  double rounding = STEP_SPREAD * x->step * x->slope[scale];
  double variance =
      spread * spread + bell.gap_variance + rounding * rounding + LEAST_SPREAD * LEAST_SPREAD;
  double error = x->z[scale] - bell.center;
  *squared_z = error * error / variance;
  return student_7(*squared_z) / sqrt(variance) * x->slope[scale];
}

static double sign_factor(const Expectation *cell, double x) {
  const Distribution *of = cell->of;
  double count = of->positives - (cell->own > 0);
  if (x <= 0) count = of->negatives - (cell->own < 0);
  if (x == 0) count += of->zeros - (cell->own == 0) + 1;
  return min_real((count + SIGN_PRIOR) / SIGN_CELLS, 1);
}

double share_in_column(const Expectation *cell, double x) {
  int32_t others = frequency_of(&cell->of->values, x) - (cell->own == x);
  return (double)others / cell->of->variable->count;
}

double share_nearby(const Expectation *cell, double x) {
  return cell->prediction->is_informed ? share_of_neighbors(cell->of->model, cell->prediction, x)
                                       : share_in_column(cell, x);
}

double share_lost_to_gaps(const Expectation *cell) {
  if (!cell->prediction->is_informed) return column_model_has_features(cell->of->model);
  return min_real(cell->prediction->bells[SCALE_LOG].gap_variance, 1);
}

// The bells say nothing of a row that has lost all its predictors.
static double mixture_density(const Expectation *cell, const Location *x) {
  const Distribution *of = cell->of;
  if (share_lost_to_gaps(cell) == 1) return (1 - of->weights[PART_NEIGHBORS]) * x->column_density;
  double density = of->weights[PART_COLUMN] * x->column_density, squared_z;
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    density +=
        of->weights[scale] * bell_density(of, cell->prediction->bells[scale], scale, x, &squared_z);
  }
  return density;
}

double density_at(const Expectation *cell, double x) {
  if (!isfinite(x)) return DBL_MIN;
  Location at = locate_number(cell, x);
  return max_real(mixture_density(cell, &at) * sign_factor(cell, x), DBL_MIN);
}

double probability_of(const Expectation *cell, double x) {
  if (!isfinite(x)) return LEAST_PROBABILITY;
  const Distribution *of = cell->of;
  Location at = locate_number(cell, x);
  double share = share_in_column(cell, x), repeats = of->repeat_share * (1 - at.sparseness);
  double width = (1 - repeats) * width_at(of->roundness, x) * sign_factor(cell, x) +
                 repeats * share / at.column_density;
  double probability = mixture_density(cell, &at) * width;
  if (share > 0) probability += of->weights[PART_NEIGHBORS] * share_nearby(cell, x);
  if (x == 0) probability += FREE_ZERO_SHARE * share;
  return min_real(max_real(probability, LEAST_PROBABILITY), 1);
}

double stray_density_at(const Expectation *cell, double x) {
  if (!isfinite(x)) return 1;
  Location at = locate_number(cell, x);
  return (1 - WILD_SHARE) * at.column_density * sign_factor(cell, x) + WILD_SHARE * at.wild_density;
}

double stray_probability_of(const Expectation *cell, double x) {
  if (!isfinite(x)) return 1;
  const Distribution *of = cell->of;
  Location at = locate_number(cell, x);
  double width = width_at(of->roundness, x), near = of->weights[PART_NEIGHBORS];
  double repeats = (near + (1 - near) * of->repeat_share) * (1 - at.sparseness);
  double as_new = at.column_density * width * sign_factor(cell, x);
  double of_column = (1 - repeats) * as_new + repeats * share_in_column(cell, x);
  double probability = (1 - WILD_SHARE) * of_column + WILD_SHARE * at.wild_density * width;
  return min_real(max_real(probability, LEAST_STRAY_PROBABILITY), 1);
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
  if (length > 0)
    odds.total += length * density_at(cell, odds.number) * (1 - cell->of->repeat_share);
  odds.total = min_real(odds.total, 1);
  return odds;
}
