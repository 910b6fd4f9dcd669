#include "stats/regression/ols.h"

#include "stats/distributions.h"

static const double COLLINEAR = 1e-7, FULL_LEVERAGE = 1e-12, PERFECT_FIT = 1e-13;

// Predictors count from 1, as in a row; so do the entries of the result.
static inline double *whitener_row(const OlsModel *model, int predictor) {
  return model->whitener + (ptrdiff_t)predictor * (predictor - 1) / 2 - 1;
}

static inline bool predictor_is_kept(const OlsModel *model, int predictor) {
  return whitener_row(model, predictor)[predictor] != 0;
}

// Rotations below the first row keep this unchanged: the column's sum of squares about its mean.
static double centered_squares(Factor factor, int column) {
  double squares = 0;
  for (int row = 1; row <= column; row++) {
    squares += factor_row(factor, row)[column] * factor_row(factor, row)[column];
  }
  return squares;
}

// Row j of R^-T, by forward substitution.
static void whiten_predictor(const OlsModel *model, Factor factor, int j) {
  double *out = whitener_row(model, j), per_diagonal = 1 / factor_row(factor, j)[j];
  for (int i = 1; i < j; i++) {
    double weight = factor_row(factor, i)[j] * per_diagonal;
    for (int k = 1; k <= i; k++) out[k] -= weight * whitener_row(model, i)[k];
  }
  out[j] = per_diagonal;
}

void ols_solve(const OlsModel *model, Factor factor, int64_t n, int64_t missing,
               double *workspace) {
  int width = model->width, rank = 1;
  memset(model->totals, 0, (size_t)ols_doubles(width) * sizeof(double));
  for (int place = 0; place < width; place++) {
    model->shift[place] = factor.shift[place];
    model->scale[place] = factor.scale[place];
    model->mean[place] = factor.r[factor_column(width, place)] / factor.r[0];
  }
  for (int j = 1; j < width; j++) {
    double diagonal = factor_row(factor, j)[j];
    if (diagonal * diagonal > COLLINEAR * COLLINEAR * centered_squares(factor, j)) {
      whiten_predictor(model, factor, j);
      rank++;
    } else {
      factor_drop(factor, j, workspace);
    }
  }
  for (int j = width - 1; j > 0; j--) {
    if (!predictor_is_kept(model, j)) continue;
    const double *r = factor_row(factor, j);
    double rest = r[width];
    for (int k = j + 1; k < width; k++) rest -= r[k] * model->slope[k];
    model->slope[j] = rest / r[j];
  }
  double tss = centered_squares(factor, width), left = factor_row(factor, width)[width];
  double level = model->shift[0] * model->scale[0] + model->mean[0];
  double y_squares = tss + (double)n * level * level;
  if (y_squares == 0) model->scale[0] = 1; // zeros have no size to scale by
  bool perfect = n <= rank || left * left <= PERFECT_FIT * PERFECT_FIT * y_squares;
  model->totals[OLS_N] = (double)n;
  model->totals[OLS_MISSING] = (double)missing;
  model->totals[OLS_RANK] = rank;
  model->totals[OLS_RSS] = perfect ? 0 : left * left;
  model->totals[OLS_TSS] = tss;
}

static inline double ols_deviation(const OlsModel *model, const double *row, int place) {
  double scale = model->scale[place];
  return (row[place] * scale - model->shift[place] * scale) - model->mean[place];
}

// Finds a row's whitened predictors z, its leverage 1/n + |z|^2, and the d that it predicts for y.
static inline double project_row(const OlsModel *model, const double *row, double *z,
                                 double *explained) {
  double d[MAX_MODEL_COLUMNS + 1], leverage = 1 / model->totals[OLS_N], sum = 0;
  for (int j = 1; j < model->width; j++) {
    d[j] = predictor_is_kept(model, j) ? ols_deviation(model, row, j) : 0;
    sum += model->slope[j] * d[j];
    const double *weights = whitener_row(model, j);
    double whitened = 0;
    for (int k = 1; k <= j; k++) whitened += weights[k] * d[k];
    z[j] = whitened;
    leverage += whitened * whitened;
  }
  *explained = sum;
  return fabs(leverage - 1) <= FULL_LEVERAGE ? 1 : leverage;
}

static inline double residual_degrees(const OlsModel *model) {
  return model->totals[OLS_N] - model->totals[OLS_RANK];
}

// The residual variance without a row, over that with it. `share` is the row's part of the RSS,
// e^2 / ((1 - h) RSS). Where the other rows fit perfectly, only rounding would be left.
static inline double variance_ratio_without(const OlsModel *model, double share, double leverage) {
  double degrees = residual_degrees(model);
  if (degrees < 2) return NAN;
  if ((1 - share) * (1 - leverage) < 16 * DBL_EPSILON) return 0;
  return (1 - share) * degrees / (degrees - 1);
}

double ols_measure(const OlsModel *model, const double *row, Measure measure) {
  double z[MAX_MODEL_COLUMNS + 1], explained, leverage = project_row(model, row, z, &explained);
  if (measure == MEASURE_LEVERAGE) return leverage;
  if (measure == MEASURE_FITTED) {
    return (model->shift[0] * model->scale[0] + (model->mean[0] + explained)) / model->scale[0];
  }
  double residual = ols_deviation(model, row, 0) - explained, rss = model->totals[OLS_RSS];
  if (measure == MEASURE_RESIDUAL) return residual / model->scale[0];
  if (!(leverage < 1 && rss > 0)) return NAN;

  double degrees = residual_degrees(model), rank = model->totals[OLS_RANK];
  double share = residual * residual / ((1 - leverage) * rss);
  if (measure == MEASURE_RSTANDARD) return copysign(sqrt(share * degrees), residual);
  if (measure == MEASURE_COOKS_D) return share * degrees * leverage / ((1 - leverage) * rank);

  double ratio = variance_ratio_without(model, share, leverage);
  if (measure == MEASURE_COVRATIO) return pow(ratio, rank) / (1 - leverage);
  double rstudent = copysign(sqrt(share * degrees / ratio), residual);
  if (measure == MEASURE_RSTUDENT) return rstudent;
  if (measure == MEASURE_DFFITS) return rstudent * sqrt(leverage / (1 - leverage));
  return bonferroni_p(rstudent, degrees - 1, model->totals[OLS_N]);
}

double ols_cutoff(const OlsModel *model, Measure measure) {
  double rank_share = model->totals[OLS_RANK] / model->totals[OLS_N];
  if (measure == MEASURE_LEVERAGE) return 2 * rank_share;
  if (measure == MEASURE_DFFITS) return 2 * sqrt(rank_share);
  return residual_degrees(model) > 2 ? 4 / (residual_degrees(model) - 2) : NAN;
}

static double scaled_sigma(const OlsModel *model) {
  return sqrt(model->totals[OLS_RSS] / residual_degrees(model));
}

double ols_sigma(const OlsModel *model) { return scaled_sigma(model) / model->scale[0]; }

double ols_r2(const OlsModel *model) { return 1 - model->totals[OLS_RSS] / model->totals[OLS_TSS]; }

double ols_log_determinant(const OlsModel *model) {
  double sum = 0;
  for (int j = 1; j < model->width; j++) {
    if (!predictor_is_kept(model, j)) continue;
    sum -=
        2 * (log(whitener_row(model, j)[j]) + log(model->scale[j])) + log(model->totals[OLS_N] - 1);
  }
  return sum;
}

// The intercept is the prediction at the origin.
static const double ORIGIN[MAX_MODEL_COLUMNS + 1] = {0};

static double unscale_slope(const OlsModel *model, int predictor, double slope) {
  if (!predictor_is_kept(model, predictor)) return NAN;
  return slope / model->scale[0] * model->scale[predictor];
}

// The root of a predictor's diagonal entry in (X'X)^-1.
static double slope_spread(const OlsModel *model, int predictor) {
  double squares = 0;
  for (int j = predictor; j < model->width; j++) {
    squares += whitener_row(model, j)[predictor] * whitener_row(model, j)[predictor];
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
    out[j] = unscale_slope(model, j, scaled_sigma(model) * slope_spread(model, j));
  }
}

// dfbetas_j = [(X'X)^-1 x]_j / sqrt((X'X)^-1_jj) * rstudent / sqrt(1 - h)
void ols_dfbetas(const OlsModel *model, const double *row, double *out) {
  double z[MAX_MODEL_COLUMNS + 1], origin_z[MAX_MODEL_COLUMNS + 1], explained;
  double leverage = project_row(model, row, z, &explained);
  double origin_leverage = project_row(model, ORIGIN, origin_z, &explained);
  double pull = ols_measure(model, row, MEASURE_RSTUDENT) / sqrt(1 - leverage);
  double at_origin = 1 / model->totals[OLS_N];
  for (int j = 1; j < model->width; j++) {
    at_origin += z[j] * origin_z[j];
    double change = 0;
    for (int k = j; k < model->width; k++) change += whitener_row(model, k)[j] * z[k];
    out[j] = pull * change / slope_spread(model, j);
  }
  out[0] = pull * at_origin / sqrt(origin_leverage);
}
