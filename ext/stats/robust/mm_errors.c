// Let r be the MM residuals and r0 the S residuals, both over the scale s. Let psi be the
// derivative of the MM loss at r, and rho the S loss at r0, whose mean is to be b. With
//   H = sum psi' x x',  B = sum psi^2 x x',  a = sum psi' r x / mean(rho' r0),  g = sum psi rho x,
// the covariance of the coefficients is
//   s^2 H^-1 [B - (a g' + g a') / n + (mean(rho^2) - b^2) a a' / n] H^-1.
//
// Forming H and B from x would square its condition number. So they come from QR factors, in the
// coordinates that whiten the last weighted fit. There sum w x x' = I, for the weights w = psi / r.
#include "stats/robust/mm_fit.h"

#include "stats/linear/matrix.h"
#include "stats/robust/bisquare.h"

// The sandwich takes a term's noise from the term's own residuals. With fewer rows than this they
// are often all small by chance, and with one row it is always 0.
enum { FEWEST_SANDWICH_ROWS = 10 };

// A vector is by place, with the intercept's entry in [0]. A matrix is [width][width].
typedef struct {
  RobustRows *rows;
  int width;
  double scale;
  OlsModel whitening; // the last weighted fit
  double root_total_weight;
  double *hessian;        // H, and then its inverse
  double *score_products; // B
  double a[MAX_PLACES];
  double g[MAX_PLACES];
  double loss_variance; // mean(rho^2) - b^2
  bool has_few_rows[MAX_PLACES];
} Sandwich;

static void whiten_vector(const Sandwich *sandwich, double *vector) {
  const OlsModel *model = &sandwich->whitening;
  double deviations[MAX_PLACES];
  for (int place = 1; place < sandwich->width; place++) {
    deviations[place] = vector[place] + vector[0] * ols_deviation(model, 0, place);
  }
  for (int place = 1; place < sandwich->width; place++) {
    vector[place] = ols_whiten(model, deviations, place);
  }
  vector[0] /= sandwich->root_total_weight;
}

// Fills a matrix with sum v x x', whitened, where rows->root_weights holds the square roots of v.
// The rows of R have the same cross products as the weighted rows.
static void whitened_products(const Sandwich *sandwich, double *matrix) {
  int width = sandwich->width;
  DesignMatrix *design = &sandwich->rows->design;
  design_matrix_factor(design, robust_rows_apply_priors(sandwich->rows));
  memset(matrix, 0, (size_t)width * width * sizeof(double));
  for (int row = 0; row < width; row++) {
    const double *r = factor_row(design->factor, row);
    double z[MAX_PLACES];
    z[0] = r[0];
    for (int place = 1; place < width; place++) {
      z[place] = r[place] + r[0] * design->factor.shift[place];
    }
    whiten_vector(sandwich, z);
    add_outer_product(matrix, z, 1, width);
  }
}

// Fills a vector with sum v x, whitened, where rows->root_weights holds v.
static void whitened_sums(const Sandwich *sandwich, double *vector) {
  RobustRows *rows = sandwich->rows;
  const DesignMatrix *design = &rows->design;
  const double *multiples = robust_rows_apply_priors(rows);
  memset(vector, 0, (size_t)sandwich->width * sizeof(double));
  for (int32_t i = 0; i < rows->count && task_tick(rows->task, design->numeric_count); i++) {
    vector[0] += multiples[i];
    for (int j = 1; j < design->numeric_count; j++) {
      vector[design->numeric[j].place] += multiples[i] * design->numeric[j].values[i];
    }
    for (int k = 0; k < design->strata.category_count; k++) {
      int place = stratum_places(&design->strata, design->strata.stratum_of[i])[k];
      if (place > 0) vector[place] += multiples[i];
    }
  }
  whiten_vector(sandwich, vector);
}

// A row's MM residual over the scale, and u^2 for its bisquare. Beyond the limit, psi and its
// derivative are 0, and the residual is given as 0 too.
typedef struct {
  double r, square;
} MmResidual;

static inline MmResidual mm_residual(const Sandwich *sandwich, int32_t position) {
  double r = sandwich->rows->residuals[position] / sandwich->scale;
  double square = bisquare_square(r / BISQUARE_M_TUNING);
  return (MmResidual){.r = square < 1 ? r : 0, .square = square};
}

static inline double mm_psi(MmResidual residual) {
  return residual.r * (1 - residual.square) * (1 - residual.square);
}

// psi' is negative in places, so it is taken as w - 4 u^2 (1 - u^2), of which neither part is.
static void find_sandwich_matrices(Sandwich *sandwich) {
  RobustRows *rows = sandwich->rows;
  int width = sandwich->width;
  for (int32_t i = 0; i < rows->count; i++) {
    double square = mm_residual(sandwich, i).square;
    rows->root_weights[i] = 2 * sqrt(square * (1 - square));
  }
  whitened_products(sandwich, sandwich->hessian);
  for (int j = 0; j < width; j++) {
    double *row = matrix_row(sandwich->hessian, width, j);
    for (int k = 0; k < width; k++) row[k] = (j == k ? 1 : 0) - row[k];
  }
  for (int32_t i = 0; i < rows->count; i++) {
    rows->root_weights[i] = fabs(mm_psi(mm_residual(sandwich, i)));
  }
  whitened_products(sandwich, sandwich->score_products);
}

// Fills a, g and the loss variance, and leaves the MM residuals in the rows.
static void find_scale_corrections(Sandwich *sandwich, const SEstimate *start,
                                   const double *coefficients) {
  RobustRows *rows = sandwich->rows;
  double *multiples = rows->root_weights;
  double growth = 0;
  double squared_losses = 0;
  robust_rows_find_residuals(rows, start->coefficients);
  for (int32_t i = 0; i < rows->count; i++) {
    double u = rows->residuals[i] / (BISQUARE_S_TUNING * start->scale);
    multiples[i] = bisquare_loss(u);
    squared_losses += multiples[i] * multiples[i];
    growth += growth_of_square(bisquare_square(u));
  }
  sandwich->loss_variance = squared_losses / rows->count - BISQUARE_BREAKDOWN * BISQUARE_BREAKDOWN;

  robust_rows_find_residuals(rows, coefficients);
  for (int32_t i = 0; i < rows->count; i++) multiples[i] *= mm_psi(mm_residual(sandwich, i));
  whitened_sums(sandwich, sandwich->g);

  double inverse_mean_growth = rows->count / growth;
  for (int32_t i = 0; i < rows->count; i++) {
    MmResidual residual = mm_residual(sandwich, i);
    double psi_derivative = (1 - residual.square) * (1 - 5 * residual.square);
    multiples[i] = psi_derivative * residual.r * inverse_mean_growth;
  }
  whitened_sums(sandwich, sandwich->a);
}

// A level's term rests on its own rows and on those of the reference level, as does the intercept.
static void mark_small_levels(Sandwich *sandwich, int category) {
  const Strata *strata = &sandwich->rows->design.strata;
  int32_t sizes[MAX_PLACES] = {0};
  for (int32_t i = 0; i < sandwich->rows->count; i++) {
    sizes[stratum_places(strata, strata->stratum_of[i])[category]]++;
  }
  for (int place = 0; place < sandwich->width; place++) {
    if (sizes[place] == 0) continue;
    sandwich->has_few_rows[place] |= min_int(sizes[place], sizes[0]) < FEWEST_SANDWICH_ROWS;
  }
}

// A number that is mostly one value, which is 0 in standard form, rests on its other rows.
static void mark_rare_number(Sandwich *sandwich, const NumericColumn *column) {
  int32_t count = sandwich->rows->count;
  int32_t others = 0;
  for (int32_t i = 0; i < count && others < FEWEST_SANDWICH_ROWS; i++) {
    others += column->values[i] != 0;
  }
  sandwich->has_few_rows[column->place] = others < FEWEST_SANDWICH_ROWS && 2 * others < count;
}

static void mark_terms_of_few_rows(Sandwich *sandwich) {
  const DesignMatrix *design = &sandwich->rows->design;
  for (int j = 1; j < design->numeric_count; j++) mark_rare_number(sandwich, &design->numeric[j]);
  for (int k = 0; k < design->strata.category_count; k++) {
    if (task_tick(design->task, sandwich->rows->count)) mark_small_levels(sandwich, k);
  }
}

// The standard error of the term at a place, which is a linear combination of the coefficients.
// The combination is overwritten.
static double combination_error(const Sandwich *sandwich, int place, double *combination) {
  int width = sandwich->width;
  whiten_vector(sandwich, combination);
  double solved[MAX_PLACES], weighted[MAX_PLACES];
  multiply_symmetric(solved, sandwich->hessian, combination, width);
  multiply_symmetric(weighted, sandwich->score_products, solved, width);
  double variance = dot_product(solved, weighted, width);
  double along_a = dot_product(solved, sandwich->a, width);
  double along_g = dot_product(solved, sandwich->g, width);
  variance += along_a * (sandwich->loss_variance * along_a - 2 * along_g) / sandwich->rows->count;
  if (sandwich->has_few_rows[place]) {
    // That of weighted least squares, which takes the noise from all the rows.
    variance = max_real(variance, dot_product(combination, combination, width));
  }
  return sandwich->scale * sqrt(variance);
}

// Fills sandwich->whitening, in `memory`. False if the weights leave some term undetermined.
static bool find_whitening(Sandwich *sandwich, double *memory) {
  RobustRows *rows = sandwich->rows;
  const DesignMatrix *design = &rows->design;
  double limit = BISQUARE_M_TUNING * sandwich->scale;
  bisquare_root_weights(rows->residuals, rows->count, limit, rows->root_weights);
  if (!design_matrix_solve(&rows->design, robust_rows_apply_priors(rows))) return false;
  memcpy(memory, design->model.totals, (size_t)ols_doubles(design->width) * sizeof(double));
  sandwich->whitening = ols_view(memory, design->width);
  sandwich->root_total_weight = factor_row(design->factor, 0)[0];
  return design->model.totals[OLS_RANK] == rows->kept.rank;
}

static void find_each_error(const Sandwich *sandwich, const StandardForm *form, double *out) {
  double combination[MAX_PLACES];
  combination[0] = 1;
  for (int place = 1; place < sandwich->width; place++) {
    combination[place] = standardize(form, place, 0);
  }
  out[0] = combination_error(sandwich, 0, combination);
  for (int place = 1; place < sandwich->width; place++) {
    memset(combination, 0, (size_t)sandwich->width * sizeof(double));
    combination[place] = 1;
    out[place] = combination_error(sandwich, place, combination);
  }
}

void mm_standard_errors(RobustRows *rows, const StandardForm *form, const SEstimate *start,
                        const double *coefficients, double *out) {
  int width = rows->design.width;
  for (int place = 0; place < width; place++) out[place] = NAN;
  int64_t matrix_doubles = (int64_t)width * width;
  double *memory = task_alloc(rows->task, 2 * matrix_doubles + ols_doubles(width), sizeof(double));
  if (!memory) return;
  Sandwich sandwich = {.rows = rows, .width = width, .scale = start->scale};
  sandwich.hessian = memory;
  sandwich.score_products = memory + matrix_doubles;

  robust_rows_find_residuals(rows, coefficients);
  if (find_whitening(&sandwich, memory + 2 * matrix_doubles)) {
    mark_terms_of_few_rows(&sandwich);
    find_sandwich_matrices(&sandwich);
    find_scale_corrections(&sandwich, start, coefficients);
    // H is positive definite at a strict minimum of the loss.
    if (invert_positive_definite(sandwich.hessian, width)) find_each_error(&sandwich, form, out);
  }
  sqlite3_free(memory);
}
