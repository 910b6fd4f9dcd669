#include "stats/robust/robust_rows.h"

#include "stats/robust/bisquare.h"

// A value further out than this is moved in to it, which leaves it an outlier with a finite square.
static const double FARTHEST_STANDARD_VALUE = 0x1p400;

static void copy_standardized(const StandardForm *form, const NumericColumn *column,
                              GroupRows chosen, double *restrict out) {
  for (int32_t i = 0; i < chosen.count; i++) {
    double value = standardize(form, column->place, column->values[group_row(chosen, i)]);
    out[i] = max_real(min_real(value, FARTHEST_STANDARD_VALUE), -FARTHEST_STANDARD_VALUE);
  }
}

static bool allocate_robust_rows(RobustRows *rows, bool has_priors) {
  int64_t count = rows->count;
  int64_t arrays = (rows->design.numeric_count - 1) + (has_priors ? 5 : 3);
  int64_t doubles = arrays * count + rows->design.strata.count;
  double *memory = task_reserve(rows->task, rows->memory, &rows->capacity, doubles, sizeof(double));
  if (!memory) return false;
  rows->memory = memory;
  rows->stratum_intercepts = memory;
  rows->response = rows->stratum_intercepts + rows->design.strata.count;
  rows->root_weights = rows->response + count;
  rows->raw_residuals = rows->root_weights + count;
  rows->root_priors = has_priors ? rows->raw_residuals + count : NULL;
  rows->residuals = has_priors ? rows->root_priors + count : rows->raw_residuals;
  rows->predictors = rows->residuals + count;
  return true;
}

// Numeric column j >= 1 of the design.
static double *copied_predictor(const RobustRows *rows, int j) {
  return rows->predictors + (ptrdiff_t)(j - 1) * rows->count;
}

bool robust_rows_select(RobustRows *rows, const RegressionData *data, const StandardForm *form,
                        GroupRows chosen) {
  const double *weights = data->variables->weights;
  DesignMatrix *design = &rows->design;
  rows->task = data->task;
  rows->count = chosen.count;
  rows->rounding = form->rounding;
  if (!design_matrix_select(design, data, chosen)) return false;
  if (!allocate_robust_rows(rows, weights != NULL)) return false;

  copy_standardized(form, &design->numeric[0], chosen, rows->response);
  design->numeric[0].values = rows->raw_residuals;
  for (int j = 1; j < design->numeric_count; j++) {
    if (!task_tick(rows->task, chosen.count)) return false;
    copy_standardized(form, &design->numeric[j], chosen, copied_predictor(rows, j));
    design->numeric[j].values = copied_predictor(rows, j);
  }
  design->rows = (GroupRows){.count = chosen.count};
  for (int32_t i = 0; weights && i < chosen.count; i++) {
    rows->root_priors[i] = sqrt(weights[group_row(chosen, i)]) / sqrt(data->mean_weight);
  }
  return true;
}

void robust_rows_end(RobustRows *rows) {
  design_matrix_end(&rows->design);
  sqlite3_free(rows->memory);
}

void robust_rows_keep_terms(RobustRows *rows, const KeptTerms *kept) {
  const DesignMatrix *design = &rows->design;
  rows->kept = *kept;
  for (int j = 1; j < design->numeric_count; j++) {
    if (kept->is_kept[design->numeric[j].place]) continue;
    memset(copied_predictor(rows, j), 0, (size_t)rows->count * sizeof(double));
  }
  uint8_t *places = design->strata.places;
  for (int64_t i = 0; i < (int64_t)design->strata.count * design->strata.category_count; i++) {
    if (!kept->is_kept[places[i]]) places[i] = 0;
  }
}

// One row that is far out in two columns would make them look collinear. Weights do not change the
// true rank, so each row is weighted down to the size of an ordinary one.
void robust_rows_drop_collinear_terms(RobustRows *rows) {
  DesignMatrix *design = &rows->design;
  double *roots = rows->root_weights;
  for (int32_t i = 0; i < rows->count; i++) roots[i] = 1;
  for (int j = 1; j < design->numeric_count && task_tick(rows->task, rows->count); j++) {
    const double *values = design->numeric[j].values;
    for (int32_t i = 0; i < rows->count; i++) roots[i] = max_real(roots[i], fabs(values[i]));
  }
  for (int32_t i = 0; i < rows->count; i++) roots[i] = 1 / roots[i];
  memset(rows->raw_residuals, 0, (size_t)rows->count * sizeof(double));
  if (!design_matrix_solve(design, roots)) return;

  KeptTerms kept = {.rank = (int)design->model.totals[OLS_RANK], .is_kept = {true}};
  for (int place = 1; place < design->width; place++) {
    kept.is_kept[place] = ols_keeps(&design->model, place);
  }
  robust_rows_keep_terms(rows, &kept);
}

static void find_stratum_intercepts(RobustRows *rows, const double *coefficients) {
  const Strata *strata = &rows->design.strata;
  for (int32_t stratum = 0; stratum < strata->count; stratum++) {
    const uint8_t *places = stratum_places(strata, stratum);
    double intercept = coefficients[0];
    for (int k = 0; k < strata->category_count; k++) {
      if (places[k] > 0) intercept += coefficients[places[k]];
    }
    rows->stratum_intercepts[stratum] = intercept;
  }
}

// Residuals are found this many at a time, which stay in the cache from one column to the next.
enum { RESIDUAL_BLOCK = 1024 };

VECTORIZED static void find_residual_block(RobustRows *rows, const double *coefficients,
                                           int32_t first, int count) {
  const DesignMatrix *design = &rows->design;
  const double *response = rows->response + first;
  double *restrict raw = rows->raw_residuals + first;
  if (design->strata.count > 0) {
    const int32_t *stratum_of = design->strata.stratum_of + first;
    for (int i = 0; i < count; i++) raw[i] = response[i] - rows->stratum_intercepts[stratum_of[i]];
  } else {
    for (int i = 0; i < count; i++) raw[i] = response[i] - coefficients[0];
  }
  for (int j = 1; j < design->numeric_count; j++) {
    const double *values = design->numeric[j].values + first;
    double slope = coefficients[design->numeric[j].place];
    for (int i = 0; i < count; i++) raw[i] -= slope * values[i];
  }
  if (rows->root_priors) {
    for (int i = 0; i < count; i++)
      rows->residuals[first + i] = raw[i] * rows->root_priors[first + i];
  }
}

void robust_rows_find_residuals(RobustRows *rows, const double *coefficients) {
  find_stratum_intercepts(rows, coefficients);
  for (int32_t first = 0; first < rows->count; first += RESIDUAL_BLOCK) {
    int count = (int)min_int(RESIDUAL_BLOCK, rows->count - first);
    if (!task_tick(rows->task, (int64_t)count * rows->design.numeric_count)) return;
    find_residual_block(rows, coefficients, first, count);
  }
}

double robust_rows_target_loss(const RobustRows *rows) {
  return BISQUARE_BREAKDOWN * (rows->count - rows->kept.rank);
}

double robust_rows_scale(const RobustRows *rows, double guess, double tolerance) {
  ScaleEquation equation = {.residuals = rows->residuals,
                            .count = rows->count,
                            .target = robust_rows_target_loss(rows),
                            .least = rows->rounding};
  return bisquare_scale(rows->task, &equation, guess, tolerance);
}

const double *robust_rows_apply_priors(RobustRows *rows) {
  for (int32_t i = 0; rows->root_priors && i < rows->count; i++) {
    rows->root_weights[i] *= rows->root_priors[i];
  }
  return rows->root_weights;
}

// It fits the residuals, and adds that fit to the coefficients. So rounding errors do not last, and
// a term whose rows all have weight 0 keeps its coefficient.
double robust_rows_reweight(RobustRows *rows, double *coefficients, double limit) {
  DesignMatrix *design = &rows->design;
  bisquare_root_weights(rows->residuals, rows->count, limit, rows->root_weights);
  if (!design_matrix_solve(design, robust_rows_apply_priors(rows))) return 0;
  double root_total_weight = factor_row(design->factor, 0)[0];
  if (!(root_total_weight > 0)) return 0;

  const OlsModel *model = &design->model;
  double mean_change = model->shift[0] + model->mean[0];
  double squares = mean_change * mean_change * root_total_weight * root_total_weight;
  coefficients[0] += mean_change;
  for (int place = 1; place < design->width; place++) {
    coefficients[place] += model->slope[place];
    coefficients[0] += model->slope[place] * ols_deviation(model, 0, place);
    double explained = factor_row(design->factor, place)[design->width];
    squares += explained * explained;
  }
  robust_rows_find_residuals(rows, coefficients);
  return sqrt(squares / rows->count);
}
