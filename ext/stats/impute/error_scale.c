#include "stats/impute/error_scale.h"

#include "stats/distributions.h"
#include "stats/order/sample.h"

// However exact a relation is, an error under a few times this is too small to matter.
#define NEGLIGIBLE_SD 0.1

// A few neighbours may agree by chance, so every spread includes a constant, and a share of the
// median spread. That share is doubled for as long as the errors are then described better.
enum { SHARED_SPREAD_CHOICES = 4 };
#define SHARED_SPREAD 0.5
#define LEAST_SPREAD 0.02

// Where most errors are all but 0, so is the factor that is fitted to them. A cell that the model
// is unsure of still keeps this share of its spread.
#define LEAST_SPREAD_SHARE 0.5

// The share of cells that may be wrong without inflating the scale, half on either side.
#define TRIMMED_SHARE 0.07

// A side's own scale needs this many errors, and counts as much as the common one when it has
// SIDE_PRIOR_ERRORS. It is never under a share of the common one.
enum { FEWEST_SIDE_ERRORS = 20, SIDE_PRIOR_ERRORS = 50 };
#define LEAST_SIDE_SHARE 0.8

// Errors whose tail is r times as long as a normal one have their scale widened by r to this power,
// for r up to the limit.
#define TAIL_POWER 0.3
#define TAIL_RATIO_LIMIT 3.0

// A column whose tail is r times as long as a normal one at its 95th percentile is expected to be
// r to this power times as long at 4 standard deviations, about as a lognormal one would be.
#define COLUMN_TAIL_POWER 2.5

// The median size of a standard normal value, and its 95th percentile.
#define NORMAL_MEDIAN_SIZE 0.6745
#define NORMAL_95TH_PERCENTILE 1.645

// A scale from n errors is uncertain, and is widened by the factor 1 + (this / n)^2.
#define FEW_ERRORS 6.0

static double median_in_place(Task *task, double *values, int32_t count) {
  Sample sample;
  sample_of_array(&sample, task, values, count);
  return sample_quantile(&sample, 0.5);
}

static double value_from_end(const double *sorted, int32_t count, ErrorSide side, int32_t rank) {
  return sorted[side == ERROR_ABOVE ? count - 1 - rank : rank];
}

static int32_t count_beyond_median(const double *sorted, int32_t count, ErrorSide side) {
  double median = sorted[count / 2];
  int32_t beyond = 0;
  for (int32_t i = 0; i < count; i++) {
    beyond += side == ERROR_ABOVE ? sorted[i] > median : sorted[i] < median;
  }
  return beyond;
}

// The side is taken to hold the `beyond` outermost values.
static ColumnTail column_tail(const double *sorted, int32_t count, ErrorSide side, int32_t beyond) {
  double median = sorted[count / 2];
  double quartile = value_from_end(sorted, count, side, beyond / 2);
  double far = value_from_end(sorted, count, side, beyond / 10);
  double start = value_from_end(sorted, count, side, count / 20);
  double inner_sd = fabs(quartile - median) / NORMAL_MEDIAN_SIZE;
  double outer_sd = fabs(far - median) / NORMAL_95TH_PERCENTILE;
  if (outer_sd <= inner_sd) return (ColumnTail){outer_sd, 1, start};
  double ratio = min_real(outer_sd / inner_sd, TAIL_RATIO_LIMIT);
  return (ColumnTail){outer_sd, pow(ratio, COLUMN_TAIL_POWER), start};
}

// The median step between distinct values. Overwrites them.
static double usual_step(Task *task, double *sorted, int32_t count) {
  int32_t steps = 0;
  for (int32_t i = 1; i < count; i++) {
    double step = sorted[i] - sorted[i - 1];
    if (step > 0) sorted[steps++] = step;
  }
  return steps > 0 ? median_in_place(task, sorted, steps) : 0;
}

// How badly the spreads, with `least` added in quadrature, describe the errors: minus the log
// likelihood of a density like exp(-sqrt(|error| / scale)), to which a few wrong cells add little.
static double misfit_of_spreads(const double *errors, const Spread *spreads, int32_t count,
                                double least) {
  double roots = 0;
  double logs = 0;
  for (int32_t i = 0; i < count; i++) {
    double scale = sqrt(spreads[i].size * spreads[i].size + least * least);
    roots += sqrt(fabs(errors[i]) / scale);
    logs += log(scale);
  }
  return 2 * log(roots / count) + logs / count;
}

static double choose_least_spread(const double *errors, const Spread *spreads, int32_t count,
                                  double median_spread) {
  double best = 0;
  double best_misfit = INFINITY;
  for (int i = 0; i < SHARED_SPREAD_CHOICES; i++) {
    double least = LEAST_SPREAD + ldexp(SHARED_SPREAD * median_spread, i);
    double misfit = misfit_of_spreads(errors, spreads, count, least);
    if (i > 0 && misfit >= best_misfit) break;
    best = least;
    best_misfit = misfit;
  }
  return best;
}

// The standard deviation of normal errors whose sizes would reach as far as these, once the
// `trimmed` largest are set aside.
static double sd_of_sizes(Task *task, double *sizes, int32_t count, double trimmed) {
  Sample sample;
  sample_of_array(&sample, task, sizes, count);
  int32_t kept = count - (int32_t)min_real(ceil(trimmed), count / 2.0);
  double normal_size = sqrt(chi_square_quantile(kept / (count + 1.0), 1));
  double by_tail = sample_at(&sample, kept - 1) / normal_size;
  double by_median = sample_quantile(&sample, 0.5) / NORMAL_MEDIAN_SIZE;
  if (by_tail <= by_median) return by_median;
  return by_tail * pow(min_real(by_tail / by_median, TAIL_RATIO_LIMIT), TAIL_POWER);
}

// `common` is the factor of both sides together. `sizes` has room for `count` numbers.
static double side_factor(Task *task, const double *errors, int32_t count, ErrorSide side,
                          double common, double *sizes) {
  int32_t own_count = 0;
  for (int32_t i = 0; i < count; i++) {
    if (side_of_error(errors[i]) == side) sizes[own_count++] = fabs(errors[i]);
  }
  if (own_count < FEWEST_SIDE_ERRORS) return common;
  double own = sd_of_sizes(task, sizes, own_count, TRIMMED_SHARE / 2 * count);
  double trust = (double)own_count / (own_count + SIDE_PRIOR_ERRORS);
  return max_real(pow(own, trust) * pow(common, 1 - trust), LEAST_SIDE_SHARE * common);
}

ErrorScale error_scale_fit(Task *task, double *values, double *errors, const Spread *spreads,
                           int32_t count) {
  assert(count >= 2);
  ErrorScale scale = {0};
  sort_doubles(task, values, count);
  for (int side = 0; side < ERROR_SIDES; side++) {
    int32_t untied = count_beyond_median(values, count, side);
    scale.tail[side] = column_tail(values, count, side, count / 2);
    scale.untied_tail[side] = column_tail(values, count, side, untied);
  }
  double rounding_sd = usual_step(task, values, count) / sqrt(12);
  scale.least_sd = max_real(NEGLIGIBLE_SD, rounding_sd);

  double *scratch = values;
  for (int32_t i = 0; i < count; i++) scratch[i] = spreads[i].size;
  double median_spread = median_in_place(task, scratch, count);
  scale.least_spread = choose_least_spread(errors, spreads, count, median_spread);
  for (int32_t i = 0; i < count; i++) {
    errors[i] /= hypot(spreads[i].size, scale.least_spread);
    scratch[i] = fabs(errors[i]);
  }
  double common = sd_of_sizes(task, scratch, count, TRIMMED_SHARE * count);
  double fewness = FEW_ERRORS / count;
  for (int side = 0; side < ERROR_SIDES; side++) {
    double factor = side_factor(task, errors, count, side, common, scratch);
    scale.factor[side] = factor * (1 + fewness * fewness);
  }
  return scale;
}

// The less the row tells about the cell, the more of the column's own tail is to be expected.
static double tail_widening(ColumnTail tail, double unexplained_share) {
  return 1 + (tail.length - 1) * unexplained_share * unexplained_share;
}

// The factor is fitted mostly to complete rows, and is near 0 where a relation is exact. So it says
// nothing of a row that lacks a part of that relation, whose error is a share of the column's own.
static double sd_from_gaps(ColumnTail tail, double gap_share) {
  double by_variance = sqrt(gap_share);
  double by_tail = gap_share * tail.sd * tail_widening(tail, gap_share);
  return max_real(by_variance, by_tail);
}

double error_sd(const ErrorScale *scale, ErrorSide side, Spread spread) {
  double variance = spread.size * spread.size + scale->least_spread * scale->least_spread;
  double sd = max_real(scale->factor[side] * sqrt(variance), LEAST_SPREAD_SHARE * spread.size);
  ColumnTail tail = scale->tail[side];
  sd *= tail_widening(tail, sd < tail.sd ? (sd / tail.sd) * (sd / tail.sd) : 1);
  sd = max_real(sd, sd_from_gaps(scale->untied_tail[side], spread.gap_share));
  return sqrt(sd * sd + scale->least_sd * scale->least_sd);
}
