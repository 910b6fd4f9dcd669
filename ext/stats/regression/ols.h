// A least-squares model with an intercept, and R's influence measures of a row under it.
// A row is (y, x1, ...). Results are NaN where undefined.
#ifndef OUTLIER_STATS_REGRESSION_OLS_H
#define OUTLIER_STATS_REGRESSION_OLS_H

#include "stats/regression/factor.h"

enum { OLS_N, OLS_MISSING, OLS_RANK, OLS_RSS, OLS_TSS, OLS_TOTALS };

// A view of ols_doubles() doubles, which stored fits hold in this order. A value v of a row
// enters as d = (v - shift) * scale - mean, and the sums of squares are in the units of y's d.
typedef struct {
  int width;
  double *totals;               // [OLS_TOTALS]
  double *shift, *scale, *mean; // [width] each
  double *slope;                // [width]; 0 for y and for a dropped predictor
  double *whitener; // the predictors' R^-T, lower triangle by rows; a dropped one's row is 0
} OlsModel;

static inline int64_t ols_doubles(int width) {
  return OLS_TOTALS + 4 * width + width * (width - 1) / 2;
}

static inline OlsModel ols_view(double *memory, int width) {
  double *shift = memory + OLS_TOTALS, *scale = shift + width, *mean = scale + width;
  return (OlsModel){width, memory, shift, scale, mean, mean + width, mean + width + width};
}

// Solves a factor of n >= 1 rows, which it spoils.
INTERNAL void ols_solve(const OlsModel *model, Factor factor, int64_t n, int64_t missing,
                        double *workspace);

typedef enum {
  MEASURE_FITTED, // these two ignore y
  MEASURE_LEVERAGE,
  MEASURE_RESIDUAL,
  MEASURE_RSTANDARD,
  MEASURE_RSTUDENT,
  MEASURE_COOKS_D,
  MEASURE_DFFITS,
  MEASURE_COVRATIO,
  MEASURE_P_BONFERRONI
} Measure;

static inline bool measure_needs_y(Measure measure) { return measure >= MEASURE_RESIDUAL; }

// The values that the measure uses are finite.
INTERNAL double ols_measure(const OlsModel *model, const double *row, Measure measure);

// What is flagged above: for leverage, Cook's distance and the size of DFFITS.
INTERNAL double ols_cutoff(const OlsModel *model, Measure measure);

INTERNAL double ols_sigma(const OlsModel *model);
INTERNAL double ols_r2(const OlsModel *model);

// Of the covariance of the predictors that were kept.
INTERNAL double ols_log_determinant(const OlsModel *model);

// Each fills `width` results: the intercept's, then the predictors'.
INTERNAL void ols_coefficients(const OlsModel *model, double *out);
INTERNAL void ols_std_errors(const OlsModel *model, double *out);
INTERNAL void ols_dfbetas(const OlsModel *model, const double *row, double *out);

#endif
