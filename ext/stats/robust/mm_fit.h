// Yohai's (1987) MM estimate of a regression, with the defaults of lmrob() in R's robustbase.
// An S-estimate gives a scale and a start that outliers cannot spoil. An M-estimate at that scale
// then wins back most of the efficiency of least squares.
#ifndef OUTLIER_STATS_ROBUST_MM_FIT_H
#define OUTLIER_STATS_ROBUST_MM_FIT_H

#include "stats/robust/s_estimate.h"

typedef struct {
  StandardForm form;
  KeptTerms kept;
  SEstimate start;
  double coefficients[MAX_PLACES]; // in standard form
  // The scale of the residual of a row of weight 1. It is 0 in an exact fit, where (n + rank) / 2
  // rows lie on one plane, and NaN where n is the rank.
  double sigma;
} MmFit;

// Fits the selected group, with `rows` as workspace. False if it has no rows, and on failure.
INTERNAL bool mm_fit(MmFit *fit, const RegressionData *data, RobustRows *rows, int64_t seed);

// Each fills terms.width results, with NaN for a collinear term. `rows` is as mm_fit() left it.
INTERNAL void mm_fit_coefficients(const MmFit *fit, const RegressionData *data, double *out);
INTERNAL void mm_fit_std_errors(const MmFit *fit, RobustRows *rows, double *out);

// The fitted value of a complete row of the group. In an exact fit, that of a row on the plane is
// its response, whatever the rounding.
INTERNAL double mm_fit_predict(const MmFit *fit, const RegressionData *data, int64_t row);

// A residual in units of its own scale, for a row whose weight is above zero. In an exact fit it
// is 0 or infinite.
INTERNAL double mm_score(double residual, double weight, double sigma);

// The weight, from 0 to 1, that the M-estimate gives a row with this score.
INTERNAL double mm_robustness_weight(double score);

#endif
