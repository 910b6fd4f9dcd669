// A least-squares model with an intercept, and a row's influence on it, as R's lm() measures it.
// A row is (y, x1, ...). Results are NaN where undefined.
#ifndef OUTLIER_STATS_REGRESSION_OLS_H
#define OUTLIER_STATS_REGRESSION_OLS_H

#include "stats/linear/factor.h"

// A model's totals: the rows fitted and skipped, the terms kept, and the residual and total sums of
// squares.
enum { OLS_N, OLS_MISSING, OLS_RANK, OLS_RSS, OLS_TSS, OLS_TOTALS };

// A view of ols_doubles() doubles, which stored fits hold in this order. The model works on
// deviations: a value v of a row becomes (v - shift) * scale - mean. The slopes and the sums of
// squares are in those units.
typedef struct {
  int width;
  double *totals;               // [OLS_TOTALS]
  double *shift, *scale, *mean; // [width] each
  double *slope;                // [width]; 0 for y and for a dropped predictor
  // The inverse transpose of the predictors' R, which makes their deviations uncorrelated. It is a
  // lower triangle, packed by rows. A dropped predictor's row is 0.
  double *whitener;
} OlsModel;

static inline int64_t ols_doubles(int width) {
  return OLS_TOTALS + 4 * width + width * (width - 1) / 2;
}

static inline OlsModel ols_view(double *memory, int width) {
  OlsModel model = {.width = width, .totals = memory};
  model.shift = model.totals + OLS_TOTALS;
  model.scale = model.shift + width;
  model.mean = model.scale + width;
  model.slope = model.mean + width;
  model.whitener = model.slope + width;
  return model;
}

// Predictors count from 1, as in a row, so the entries are [1] to [predictor].
static inline double *ols_whitener_row(const OlsModel *model, int predictor) {
  return model->whitener + (ptrdiff_t)predictor * (predictor - 1) / 2 - 1;
}

// False for a predictor that was dropped as collinear with those before it.
static inline bool ols_keeps(const OlsModel *model, int predictor) {
  return ols_whitener_row(model, predictor)[predictor] != 0;
}

static inline double ols_deviation(const OlsModel *model, double value, int place) {
  double scale = model->scale[place];
  return (value * scale - model->shift[place] * scale) - model->mean[place];
}

// One predictor's whitened value, from deviations[1] to deviations[predictor].
static inline double ols_whiten(const OlsModel *model, const double *deviations, int predictor) {
  const double *whitener = ols_whitener_row(model, predictor);
  double whitened = 0;
  for (int k = 1; k <= predictor; k++) whitened += whitener[k] * deviations[k];
  return whitened;
}

// The residual degrees of freedom.
static inline double ols_degrees(const OlsModel *model) {
  return model->totals[OLS_N] - model->totals[OLS_RANK];
}

// Fills a model from the factor of n >= 1 rows. The factor is overwritten. If the rows have
// weights, the measures and errors below need their mean to be 1.
INTERNAL void ols_solve(const OlsModel *model, Factor factor, int64_t n, int64_t missing,
                        double *workspace);

typedef enum {
  MEASURE_FITTED,
  MEASURE_LEVERAGE,
  MEASURE_RESIDUAL,
  MEASURE_RSTANDARD,
  MEASURE_RSTUDENT,
  MEASURE_COOKS_D,
  MEASURE_DFFITS,
  MEASURE_COVRATIO,
  MEASURE_P_BONFERRONI
} Measure;

static inline bool measure_needs_y(Measure measure) {
  return measure != MEASURE_FITTED && measure != MEASURE_LEVERAGE;
}

// The predictors of the row must be finite, and so must y if the measure needs it.
INTERNAL double ols_measure(const OlsModel *model, const double *row, Measure measure);

// All that the measures need to know of a row's predictors.
typedef struct {
  double explained; // the deviation of y that they predict
  double variance;  // of that prediction, over sigma^2: 1/n + |z|^2 for the whitened predictors z
} Projection;

INTERNAL double ols_measure_projected(const OlsModel *model, Projection projection, double y,
                                      double weight, Measure measure);

// A row is flagged if its measure exceeds this in size. For leverage, Cook's distance and DFFITS.
INTERNAL double ols_cutoff(const OlsModel *model, Measure measure);

INTERNAL double ols_sigma(const OlsModel *model);
INTERNAL double ols_r2(const OlsModel *model);

// Each fills `width` results: the intercept's, then the predictors'.
INTERNAL void ols_coefficients(const OlsModel *model, double *out);
INTERNAL void ols_std_errors(const OlsModel *model, double *out);
INTERNAL void ols_dfbetas(const OlsModel *model, const double *row, double weight, double *out);

#endif
