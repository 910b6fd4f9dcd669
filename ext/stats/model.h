// A least-squares model with an intercept, and R's influence measures of a row under it.
// A row is (y, x1, ...). Results are NaN where undefined.
#ifndef OUTLIER_STATS_MODEL_H
#define OUTLIER_STATS_MODEL_H

#include "stats/factor.h"

enum { MODEL_N, MODEL_MISSING, MODEL_RANK, MODEL_RSS, MODEL_TSS, MODEL_TOTALS };

// A view of model_doubles() doubles, which stored fits hold in this order. A value v of a row
// enters as d = (v - shift) * scale - mean, and the sums of squares are in the units of y's d.
typedef struct {
  int width;
  double *totals;               // [MODEL_TOTALS]
  double *shift, *scale, *mean; // [width] each
  double *slope;                // [width]; 0 for y and for a dropped predictor
  double *whitener; // the predictors' R^-T, lower triangle by rows; a dropped one's row is 0
} Model;

static inline int64_t model_doubles(int width) {
  return MODEL_TOTALS + 4 * width + width * (width - 1) / 2;
}

static inline Model model_view(double *memory, int width) {
  double *shift = memory + MODEL_TOTALS, *scale = shift + width, *mean = scale + width;
  return (Model){width, memory, shift, scale, mean, mean + width, mean + width + width};
}

// Solves a factor of n >= 1 rows, which it spoils.
INTERNAL void model_solve(const Model *model, Factor factor, int64_t n, int64_t missing,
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
INTERNAL double model_measure(const Model *model, const double *row, Measure measure);

// What is flagged above: for leverage, Cook's distance and the size of DFFITS.
INTERNAL double model_cutoff(const Model *model, Measure measure);

INTERNAL double model_sigma(const Model *model);
INTERNAL double model_r2(const Model *model);

// Of the covariance of the predictors that were kept.
INTERNAL double model_log_determinant(const Model *model);

// Each fills `width` results: the intercept's, then the predictors'.
INTERNAL void model_coefficients(const Model *model, double *out);
INTERNAL void model_std_errors(const Model *model, double *out);
INTERNAL void model_dfbetas(const Model *model, const double *row, double *out);

#endif
