// Finding sums and differences. Each column is regressed on the others, which are added one at a
// time, by least absolute deviations so that broken rows do not count. A fit whose coefficients are
// whole is a sum; so is a fit on one column, whatever its coefficient, such as a change of units.
#include "stats/linear/matrix.h"
#include "stats/order/ranking.h"
#include "stats/order/sample.h"
#include "stats/relations/search.h"
#include "text/decimal.h"

enum { FIT_ROWS = 256, REWEIGHTINGS = 3, FIT_SIZE = MAX_SUM_TERMS + 1 };
enum { GREATEST_COEFFICIENT = 12, CONSTANT_DIGITS = 7 };

// A coefficient is whole within this, and a sum is worth completing once it holds this often.
#define WHOLE_WITHIN 0.15
#define PROMISING_SHARE 0.6

// In a column's mean deviations: no residual is taken to be less, so that every weight is finite.
#define LEAST_RESIDUAL 1e-7

typedef struct {
  RelationSearch *search;
  int32_t count;
  // The columns about their medians, in their mean deviations. NaN where missing.
  double (*scores)[FIT_ROWS];
  double medians[MAX_MODEL_COLUMNS], deviations[MAX_MODEL_COLUMNS];
  double row_weights[FIT_ROWS]; // small where a row lies far out, and could steer the fit

  // The fit in hand. Its first term is the intercept.
  int target, terms;
  int columns[FIT_SIZE];
  double coefficients[FIT_SIZE], inverse[FIT_SIZE * FIT_SIZE];
  double design[FIT_ROWS][FIT_SIZE];
  double residuals[FIT_ROWS], weights[FIT_ROWS]; // a weight is 0 in a row that lacks a term
} SumFit;

static void score_sum_column(SumFit *fit, int column) {
  double *scores = fit->scores[column], values[FIT_ROWS];
  const RowSample *rows = fit->search->rows;
  for (int32_t i = 0; i < fit->count; i++) {
    scores[i] = rows->is_category[column] ? NAN : sample_row(rows, i)[column];
  }
  int64_t known = copy_finite(values, scores, fit->count);
  double median = array_median(fit->search->task, values, known);
  // The largest deviations, which may be gross errors, are left out unless there are no others.
  for (int64_t i = 0; i < known; i++) values[i] = fabs(values[i] - median);
  double deviation = array_quantile(fit->search->task, values, known, 0.9);
  if (deviation == 0) deviation = array_quantile(fit->search->task, values, known, 1);
  fit->medians[column] = median;
  fit->deviations[column] = deviation;
  for (int32_t i = 0; i < fit->count; i++) {
    scores[i] = (scores[i] - median) / deviation;
    if (!(fabs(scores[i]) < 1e9)) scores[i] = NAN;
    if (fabs(scores[i]) > 1)
      fit->row_weights[i] = min_real(fit->row_weights[i], 1 / (scores[i] * scores[i]));
  }
}

// One round of weighted least squares. False if the terms are collinear, or the rows too few.
static bool refit_sum(SumFit *fit) {
  int size = fit->terms, rows = 0;
  double moments[FIT_SIZE] = {0};
  memset(fit->inverse, 0, sizeof fit->inverse);
  const double *target = fit->scores[fit->target];
  for (int32_t i = 0; i < fit->count; i++) {
    if (fit->weights[i] == 0) continue;
    add_outer_product(fit->inverse, fit->design[i], fit->weights[i], size);
    add_multiple(moments, fit->design[i], fit->weights[i] * target[i], size);
    rows++;
  }
  if (rows < max_int(FEWEST_RELATION_ROWS, 2 * (int64_t)size)) return false;
  if (!invert_positive_definite(fit->inverse, size)) return false;
  multiply_symmetric(fit->coefficients, fit->inverse, moments, size);

  double sizes[FIT_ROWS];
  rows = 0;
  for (int32_t i = 0; i < fit->count; i++) {
    if (fit->weights[i] == 0) continue;
    fit->residuals[i] = target[i] - dot_product(fit->coefficients, fit->design[i], size);
    sizes[rows++] = fabs(fit->residuals[i]);
  }
  double usual = max_real(array_median(fit->search->task, sizes, rows), LEAST_RESIDUAL);
  for (int32_t i = 0; i < fit->count; i++) {
    if (fit->weights[i] == 0) continue;
    double excess = fit->residuals[i] / usual;
    fit->weights[i] = fit->row_weights[i] / (1 + excess * excess);
  }
  return true;
}

// How much of the weighted squared residual the column would take away.
static double gain_of_column(const SumFit *fit, int column) {
  double products[FIT_SIZE] = {0}, explained[FIT_SIZE], square = 0, with_residual = 0;
  const double *scores = fit->scores[column];
  for (int32_t i = 0; i < fit->count; i++) {
    if (fit->weights[i] == 0 || isnan(scores[i])) continue;
    add_multiple(products, fit->design[i], fit->weights[i] * scores[i], fit->terms);
    square += fit->weights[i] * scores[i] * scores[i];
  }
  multiply_symmetric(explained, fit->inverse, products, fit->terms);
  double own_square = 0;
  for (int32_t i = 0; i < fit->count; i++) {
    if (fit->weights[i] == 0 || isnan(scores[i])) continue;
    double own = scores[i] - dot_product(explained, fit->design[i], fit->terms);
    own_square += fit->weights[i] * own * own;
    with_residual += fit->weights[i] * own * fit->residuals[i];
  }
  return own_square > 1e-9 * square ? with_residual * with_residual / own_square : 0;
}

static bool is_in_fit(const SumFit *fit, int column) {
  for (int term = 1; term < fit->terms; term++) {
    if (fit->columns[term] == column) return true;
  }
  return column == fit->target;
}

static bool add_best_column(SumFit *fit) {
  int best = -1;
  double best_gain = 0;
  for (int column = 0; column < fit->search->width; column++) {
    double gain = is_in_fit(fit, column) ? 0 : gain_of_column(fit, column);
    if (gain > best_gain) best = column;
    best_gain = max_real(gain, best_gain);
  }
  if (best < 0) return false;
  for (int32_t i = 0; i < fit->count; i++) {
    fit->design[i][fit->terms] = fit->scores[best][i];
    if (isnan(fit->scores[best][i])) fit->weights[i] = 0;
  }
  fit->columns[fit->terms++] = best;
  return true;
}

// The median of what the terms leave of the left side.
static double usual_remainder(RelationSearch *search, const Relation *relation) {
  double remainders[FIT_ROWS];
  int32_t count = 0;
  for (int32_t i = 0; i < search->rows->count && count < FIT_ROWS; i++) {
    const double *row = sample_row(search->rows, i);
    remainders[count] = row[relation->members[0].column];
    for (int term = 0; term < relation->first.count; term++) {
      remainders[count] -=
          relation->first.terms[term].coefficient * row[relation->first.terms[term].column];
    }
    count += isfinite(remainders[count]);
  }
  return array_median(search->task, remainders, count);
}

static double choose_constant(RelationSearch *search, Relation *relation) {
  relation->first.constant = 0;
  double estimate = usual_remainder(search, relation);
  return round_constant(search, relation, &relation->first.constant, estimate, CONSTANT_DIGITS);
}

static double coefficient_of(const SumFit *fit, int term) {
  return fit->coefficients[term] * fit->deviations[fit->target] /
         fit->deviations[fit->columns[term]];
}

// The shortest coefficient that, with its constant, holds about as often as any.
static double propose_conversion(const SumFit *fit, Relation *out) {
  double estimate = coefficient_of(fit, 1), best_share = 0;
  if (estimate == 0 || !isfinite(estimate)) return 0;
  for (int digits = 1; digits <= CONSTANT_DIGITS && best_share < 1; digits++) {
    double coefficient = decimal_round(estimate, decimal_of(estimate, 1).first + 1 - digits);
    Relation relation = {1, .first = {1, {{fit->columns[1], coefficient}}, 0}};
    list_members(fit->search, &relation, fit->target);
    // The rounding of a whole number, times any coefficient, could cover anything.
    relation.members[1].is_rounded =
        relation.members[1].roundness->last_place < 0 || fabs(coefficient) < 4;
    double share = choose_constant(fit->search, &relation);
    if (share <= best_share + 0.005) continue;
    *out = relation;
    best_share = share;
  }
  return best_share;
}

// Returns how often the fit holds as a sum, or 0 if it is none.
static double propose_sum(const SumFit *fit, Relation *out) {
  *out = (Relation){.factor = 1};
  for (int term = 1; term < fit->terms; term++) {
    double coefficient = coefficient_of(fit, term), whole = round(coefficient);
    if (!(fabs(coefficient - whole) <= WHOLE_WITHIN && fabs(whole) <= GREATEST_COEFFICIENT))
      return 0;
    if (whole != 0) out->first.terms[out->first.count++] = (struct Term){fit->columns[term], whole};
  }
  if (out->first.count == 0) return 0;
  list_members(fit->search, out, fit->target);
  return choose_constant(fit->search, out);
}

static double share_that_holds_exactly(RelationSearch *search, Relation relation) {
  for (int i = 0; i < relation.count; i++) relation.members[i].is_rounded = false;
  return share_that_holds(search, &relation, search->rows->count);
}

// A term that is nearly always the same, such as a toll or a flat tax, hides from the regression.
// It belongs if the sum holds more often with it, or as often with less of a constant.
static bool add_steady_term(const SumFit *fit, Relation *relation) {
  RelationSearch *search = fit->search;
  double share = share_that_holds(search, relation, search->rows->count);
  for (int choice = 0; choice < 2 * search->width; choice++) {
    int column = choice / 2;
    if (member_of(relation, column) >= 0 || relation->first.count == MAX_SUM_TERMS) continue;
    if (2 * frequency_of(&search->rows->values[column], fit->medians[column]) < search->rows->count)
      continue;
    Relation longer = *relation;
    struct Term term = {column, choice % 2 ? -1 : 1};
    longer.first.terms[longer.first.count++] = term;
    longer.members[longer.count++] =
        (struct Member){column, false, &search->rows->roundness[column]};
    double constant = relation->first.constant - term.coefficient * fit->medians[column];
    longer.first.constant = decimal_round(constant, -CONSTANT_DIGITS);
    if (share_that_holds(search, &longer, FEWEST_RELATION_ROWS) < PROMISING_SHARE) continue;
    double gain = share_that_holds(search, &longer, search->rows->count) - share;
    // Among counts, a term of 1 passes for the rounding of the others.
    if (gain >= 0) {
      gain = max_real(gain, share_that_holds_exactly(search, longer) -
                                share_that_holds_exactly(search, *relation));
    }
    double share_left = longer.first.constant / relation->first.constant;
    bool takes_from_constant = share_left >= 0 && share_left < 1;
    if (gain * search->rows->count > 1.5 || (gain >= 0 && takes_from_constant)) {
      *relation = longer;
      return true;
    }
  }
  return false;
}

// Whether most residuals are as small as the rounding of the target or of a term could leave them.
static bool fits_within_rounding(const SumFit *fit) {
  const Roundness *roundness = fit->search->rows->roundness;
  double limit = 0;
  for (int term = 0; term < fit->terms; term++) {
    int column = term == 0 ? fit->target : fit->columns[term];
    double step = step_at(&roundness[column], fit->medians[column]) / fit->deviations[column];
    limit += (term == 0 ? 1 : fabs(fit->coefficients[term])) * (step / 2 + 0.01);
  }
  int32_t rows = 0, within = 0;
  for (int32_t i = 0; i < fit->count; i++) {
    rows += fit->weights[i] > 0;
    within += fit->weights[i] > 0 && fabs(fit->residuals[i]) <= limit;
  }
  return within >= PROMISING_SHARE * rows;
}

static void search_sum_for(SumFit *fit, int target) {
  RelationSearch *search = fit->search;
  fit->target = target;
  fit->terms = 1;
  for (int32_t i = 0; i < fit->count; i++) {
    fit->design[i][0] = 1;
    fit->weights[i] = isnan(fit->scores[target][i]) ? 0 : fit->row_weights[i];
  }
  if (!refit_sum(fit)) return;
  int64_t work = (int64_t)fit->count * search->width * FIT_SIZE;
  while (fit->terms < FIT_SIZE && search_goes_on(search, work) && add_best_column(fit)) {
    for (int round = 0; round < REWEIGHTINGS; round++) {
      if (!refit_sum(fit)) return;
    }
    if (!fits_within_rounding(fit)) continue;
    Relation relation;
    double share =
        fit->terms == 2 ? propose_conversion(fit, &relation) : propose_sum(fit, &relation);
    if (share < PROMISING_SHARE) continue;
    if (is_implied(search, &relation)) return;
    bool is_whole =
        relation.first.terms[0].coefficient == round(relation.first.terms[0].coefficient);
    while (is_whole && add_steady_term(fit, &relation)) continue;
    int known = search->found.count;
    consider_relation(search, &relation);
    if (search->found.count > known) return;
  }
}

void search_sums(RelationSearch *search) {
  Task *task = search->task;
  int width = search->width;
  ArenaMark mark = arena_mark(task);
  SumFit *fit = arena_alloc(task, 1, sizeof *fit);
  double(*scores)[FIT_ROWS] = arena_alloc(task, width, sizeof *scores);
  if (scores) {
    fit->search = search;
    fit->scores = scores;
    fit->count = (int32_t)min_int(search->rows->count, FIT_ROWS);
    for (int32_t i = 0; i < fit->count; i++) fit->row_weights[i] = 1;
    // The largest columns go first, so that a total is found as the sum of its parts.
    Ranked order[MAX_MODEL_COLUMNS];
    for (int column = 0; column < width; column++) {
      score_sum_column(fit, column);
      double size = fabs(fit->medians[column]) + fit->deviations[column];
      order[column] = (Ranked){isnan(size) ? 0 : -size, column};
    }
    sort_ranked(task, order, width, NULL, NULL);
    for (int i = 0; i < width && search_goes_on(search, 1); i++) search_sum_for(fit, order[i].row);
  }
  arena_release(task, mark);
}
