// Yohai's (1987) MM estimate of a regression, with the defaults of lmrob() in R's robustbase.
// An S-estimate gives a scale and a start that outliers cannot spoil. An M-estimate at that scale
// then wins back most of the efficiency of least squares.
#ifndef OUTLIER_STATS_ROBUST_MM_FIT_H
#define OUTLIER_STATS_ROBUST_MM_FIT_H

#include "stats/robust/robust_rows.h"

// The S-estimate of a regression: the coefficients whose residuals have the least M-scale.
// It withstands up to half of the rows being outliers, but is not efficient.
// It is held in standard form.
typedef struct {
  double scale;
  double coefficients[MAX_PLACES];
} SEstimate;

// `rows` holds all of data->rows. The search is random, and the same for the same seed.
// Returns task_ok().
INTERNAL bool s_estimate(RobustRows *rows, const RegressionData *data, const StandardForm *form,
                         int64_t seed, SEstimate *out);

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

// The standard errors of an MM estimate, by the sandwich formula of Croux, Dhaene and Hoorelbeke
// (2003). It allows for outliers, for skewed errors and unequal variances, and for the error of
// the estimated scale.
//
// `coefficients` is the MM estimate that began at `start`. Fills the errors by place, in standard
// form, but with the intercept's taken at the source's origin. NaN where one is undefined.
INTERNAL void mm_standard_errors(RobustRows *rows, const StandardForm *form, const SEstimate *start,
                                 const double *coefficients, double *out);

#endif
