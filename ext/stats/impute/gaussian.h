// A multivariate normal distribution, fitted by EM to rows with gaps (Dempster, Laird and Rubin,
// 1977). Its conditional means are ridge regressions on whichever values a row has.
// Rows that lie far out are given less weight.
#ifndef OUTLIER_STATS_IMPUTE_GAUSSIAN_H
#define OUTLIER_STATS_IMPUTE_GAUSSIAN_H

#include "stats/impute/feature_rows.h"

// A row is `width` values of about unit variance, NaN where missing. The last is the response.
typedef struct {
  int width;
  double weight; // of all the rows that it was fitted to
  double response_variance;
  double mean[MAX_ROW_WIDTH];
  double precision[MAX_ROW_WIDTH * MAX_ROW_WIDTH]; // [width][width], the covariance's inverse
} Gaussian;

// The rows are in random order, and each has its response.
INTERNAL void gaussian_fit(Gaussian *gaussian, Task *task, FeatureRows rows);

// A predictor's coefficient in the regression of the response on all of them.
INTERNAL double gaussian_coefficient(const Gaussian *gaussian, int predictor);

// What is known of a prediction besides its value.
typedef struct {
  double gap_variance; // what the row's gaps add to its variance, as a share of the response's
  double widening;     // how many times larger that is because the rest of the row lies far out
  double pull;         // how far a fitted row drew its own prediction towards itself
} Conditional;

// Replaces the row's missing values, and its response, by their conditional means. A row that has
// a response must be one of the fitted rows, and gets the prediction of a fit that left it out.
INTERNAL Conditional gaussian_predict(const Gaussian *gaussian, float *row);

#endif
