// Weighted least squares on one group, with categories, as R's lm() fits it.
#ifndef OUTLIER_STATS_REGRESSION_LINEAR_FIT_H
#define OUTLIER_STATS_REGRESSION_LINEAR_FIT_H

#include "stats/regression/design.h"

// One block of the arena. It refers to the variables, and to nothing else.
typedef struct {
  const RegressionVariables *variables;
  Terms terms;
  OlsModel model; // of the rows with their weights divided by `mean_weight`
  double mean_weight;
  // For the row with every number at its mean and every category at its reference: the deviation of
  // y that it predicts, in [0], and its whitened terms. Any row differs from it in few places.
  double *reference;
  double memory[];
} LinearFit;

// Fits the selected group, with `design` as workspace. NULL if it has no rows, and on failure.
INTERNAL LinearFit *linear_fit_new(const RegressionData *data, DesignMatrix *design);

// A measure of a complete row of the group. A row of weight 0 has only a fitted value and a
// residual.
INTERNAL double linear_fit_measure(const LinearFit *fit, int64_t row, Measure measure);

// Fills terms.width results for a row that has an rstudent.
INTERNAL void linear_fit_dfbetas(const LinearFit *fit, int64_t row, double *out);

// The residual standard deviation of a row of weight 1.
INTERNAL double linear_fit_sigma(const LinearFit *fit);

// Fills terms.width coefficients, refitted without the rows that Cook's distance flags.
// `data` still has the fit's group selected.
INTERNAL void linear_fit_without_influential(const LinearFit *fit, const RegressionData *data,
                                             DesignMatrix *design, double *out);

#endif
