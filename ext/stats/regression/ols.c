#include "stats/regression/ols.h"

#include "stats/distributions.h"

// A predictor is dropped if the earlier ones leave less than this share of its centred norm.
static const double COLLINEAR = 1e-7;
// A leverage this close to 1 is 1.
static const double FULL_LEVERAGE = 1e-12;
// Residuals whose norm is below this share of the norm of y are rounding errors.
static const double PERFECT_FIT = 1e-13;

// A column's sum of squares about its mean. The first row of R holds the mean's part.
static double centered_squares(Factor factor, int column) {
  double squares = 0;
  for (int row = 1; row <= column; row++) {
    squares += factor_row(factor, row)[column] * factor_row(factor, row)[column];
  }
  return squares;
}

// Row j of R^-T, by forward substitution.
static void whiten_predictor(const OlsModel *model, Factor factor, int j) {
  double *out = ols_whitener_row(model, j);
  double inverse_diagonal = 1 / factor_row(factor, j)[j];
  for (int i = 1; i < j; i++) {
    double multiple = factor_row(factor, i)[j] * inverse_diagonal;
    for (int k = 1; k <= i; k++) out[k] -= multiple * ols_whitener_row(model, i)[k];
  }
  out[j] = inverse_diagonal;
}

// Drops each predictor that is collinear with those before it, and returns the rank.
static int choose_predictors(const OlsModel *model, Factor factor, double *workspace) {
  int rank = 1;
  for (int j = 1; j < model->width; j++) {
    double diagonal = factor_row(factor, j)[j];
    if (diagonal * diagonal > COLLINEAR * COLLINEAR * centered_squares(factor, j)) {
      whiten_predictor(model, factor, j);
      rank++;
    } else {
      factor_drop(factor, j, workspace);
    }
  }
  return rank;
}

// Back substitution.
static void solve_slopes(const OlsModel *model, Factor factor) {
  int width = model->width;
  for (int j = width - 1; j > 0; j--) {
    if (!ols_keeps(model, j)) continue;
    const double *r = factor_row(factor, j);
    double rest = r[width];
    for (int k = j + 1; k < width; k++) rest -= r[k] * model->slope[k];
    model->slope[j] = rest / r[j];
  }
}

void ols_solve(const OlsModel *model, Factor factor, int64_t n, int64_t missing,
               double *workspace) {
  assert(n >= 1 && model->width == factor.width);
  int width = model->width;
  memset(model->totals, 0, (size_t)ols_doubles(width) * sizeof(double));
  for (int place = 0; place < width; place++) {
    model->shift[place] = factor.shift[place];
    model->scale[place] = factor.scale[place];
    model->mean[place] = factor.r[factor_column(width, place)] / factor.r[0];
  }
  int rank = choose_predictors(model, factor, workspace);
  solve_slopes(model, factor);

  double tss = centered_squares(factor, width);
  double residual_norm = factor_row(factor, width)[width];
  double rss = residual_norm * residual_norm;
  double y_mean = model->shift[0] * model->scale[0] + model->mean[0];
  double y_squares = tss + (double)n * y_mean * y_mean;
  // The scale of a y of zeros is huge, and would overflow on a new row's y.
  if (y_squares == 0) model->scale[0] = 1;
  bool perfect = n <= rank || rss <= PERFECT_FIT * PERFECT_FIT * y_squares;
  model->totals[OLS_N] = (double)n;
  model->totals[OLS_MISSING] = (double)missing;
  model->totals[OLS_RANK] = rank;
  model->totals[OLS_RSS] = perfect ? 0 : rss;
  model->totals[OLS_TSS] = tss;
}

// Also fills z with the row's whitened predictors.
static inline Projection project_row(const OlsModel *model, const double *row, double *z) {
  double deviations[MAX_MODEL_COLUMNS + 1];
  Projection projection = {.variance = 1 / model->totals[OLS_N]};
  for (int j = 1; j < model->width; j++) {
    deviations[j] = ols_keeps(model, j) ? ols_deviation(model, row[j], j) : 0;
    projection.explained += model->slope[j] * deviations[j];
    z[j] = ols_whiten(model, deviations, j);
    projection.variance += z[j] * z[j];
  }
  return projection;
}

static inline double weighted_leverage(Projection projection, double weight) {
  double leverage = weight * projection.variance;
  return fabs(leverage - 1) <= FULL_LEVERAGE ? 1 : leverage;
}

// The residual variance of the fit without a row, divided by that of the fit with it. `share` is
// the part of the RSS that leaves with the row, e^2 / ((1 - h) RSS). The result is 0 where the
// other rows fit perfectly but for rounding.
static inline double variance_ratio_without(const OlsModel *model, double share, double leverage) {
  double degrees = ols_degrees(model);
  if (degrees < 2) return NAN;
  if ((1 - share) * (1 - leverage) < 16 * DBL_EPSILON) return 0;
  return (1 - share) * degrees / (degrees - 1);
}

double ols_measure_projected(const OlsModel *model, Projection projection, double y, double weight,
                             Measure measure) {
  double explained = projection.explained;
  double leverage = weighted_leverage(projection, weight);
  if (measure == MEASURE_LEVERAGE) return leverage;
  if (measure == MEASURE_FITTED) {
    return (model->shift[0] * model->scale[0] + (model->mean[0] + explained)) / model->scale[0];
  }
  double residual = ols_deviation(model, y, 0) - explained;
  double rss = model->totals[OLS_RSS];
  if (measure == MEASURE_RESIDUAL) return residual / model->scale[0];
  if (!(leverage < 1 && rss > 0)) return NAN;

  double degrees = ols_degrees(model);
  double rank = model->totals[OLS_RANK];
  double share = weight * residual * residual / ((1 - leverage) * rss);
  if (measure == MEASURE_RSTANDARD) return copysign(sqrt(share * degrees), residual);
  if (measure == MEASURE_COOKS_D) return share * degrees * leverage / ((1 - leverage) * rank);

  double ratio = variance_ratio_without(model, share, leverage);
  if (measure == MEASURE_COVRATIO) return pow(ratio, rank) / (1 - leverage);
  double rstudent = copysign(sqrt(share * degrees / ratio), residual);
  if (measure == MEASURE_RSTUDENT) return rstudent;
  if (measure == MEASURE_DFFITS) return rstudent * sqrt(leverage / (1 - leverage));
  return bonferroni_p(rstudent, degrees - 1, model->totals[OLS_N]);
}

double ols_measure(const OlsModel *model, const double *row, Measure measure) {
  double z[MAX_MODEL_COLUMNS + 1];
  return ols_measure_projected(model, project_row(model, row, z), row[0], 1, measure);
}

double ols_cutoff(const OlsModel *model, Measure measure) {
  double rank_share = model->totals[OLS_RANK] / model->totals[OLS_N];
  if (measure == MEASURE_LEVERAGE) return 2 * rank_share;
  if (measure == MEASURE_DFFITS) return 2 * sqrt(rank_share);
  assert(measure == MEASURE_COOKS_D);
  double degrees = ols_degrees(model);
  return degrees > 2 ? 4 / (degrees - 2) : NAN;
}

static double scaled_sigma(const OlsModel *model) {
  return sqrt(model->totals[OLS_RSS] / ols_degrees(model));
}

double ols_sigma(const OlsModel *model) { return scaled_sigma(model) / model->scale[0]; }

double ols_r2(const OlsModel *model) { return 1 - model->totals[OLS_RSS] / model->totals[OLS_TSS]; }

// The intercept is the prediction at the origin.
static const double ORIGIN[MAX_MODEL_COLUMNS + 1] = {0};

static double unscale_slope(const OlsModel *model, int predictor, double slope) {
  if (!ols_keeps(model, predictor)) return NAN;
  return slope / model->scale[0] * model->scale[predictor];
}

// A slope's standard error in units of sigma: the square root of its diagonal entry in (X'X)^-1.
static double slope_unit_error(const OlsModel *model, int predictor) {
  double squares = 0;
  for (int j = predictor; j < model->width; j++) {
    squares += ols_whitener_row(model, j)[predictor] * ols_whitener_row(model, j)[predictor];
  }
  return sqrt(squares);
}

void ols_coefficients(const OlsModel *model, double *out) {
  out[0] = ols_measure(model, ORIGIN, MEASURE_FITTED);
  for (int j = 1; j < model->width; j++) out[j] = unscale_slope(model, j, model->slope[j]);
}

void ols_std_errors(const OlsModel *model, double *out) {
  out[0] = ols_sigma(model) * sqrt(ols_measure(model, ORIGIN, MEASURE_LEVERAGE));
  for (int j = 1; j < model->width; j++) {
    out[j] = unscale_slope(model, j, scaled_sigma(model) * slope_unit_error(model, j));
  }
}

// dfbetas_j = [(X'WX)^-1 x]_j / sqrt((X'WX)^-1_jj) * rstudent * sqrt(w) / sqrt(1 - h)
void ols_dfbetas(const OlsModel *model, const double *row, double weight, double *out) {
  double z[MAX_MODEL_COLUMNS + 1];
  double origin_z[MAX_MODEL_COLUMNS + 1];
  Projection projection = project_row(model, row, z);
  Projection origin = project_row(model, ORIGIN, origin_z);
  double rstudent = ols_measure_projected(model, projection, row[0], weight, MEASURE_RSTUDENT);
  double multiplier = rstudent * sqrt(weight) / sqrt(1 - weighted_leverage(projection, weight));
  double intercept_change = 1 / model->totals[OLS_N];
  for (int j = 1; j < model->width; j++) {
    intercept_change += z[j] * origin_z[j];
    double change = 0;
    for (int k = j; k < model->width; k++) change += ols_whitener_row(model, k)[j] * z[k];
    out[j] = multiplier * change / slope_unit_error(model, j);
  }
  out[0] = multiplier * intercept_change / sqrt(origin.variance);
}
