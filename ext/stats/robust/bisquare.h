// Tukey's bisquare loss, and the M-estimate of scale that it defines.
// For u = residual / limit, the loss is 1 - (1 - u^2)^3 where |u| < 1, and 1 beyond. A residual
// that is NaN counts as beyond. The limit is the scale times a tuning constant.
#ifndef OUTLIER_STATS_ROBUST_BISQUARE_H
#define OUTLIER_STATS_ROBUST_BISQUARE_H

#include "base/task.h"

// With this constant, the mean loss of normal errors is BISQUARE_BREAKDOWN, so that the M-scale
// estimates their standard deviation, and withstands that share of outliers.
#define BISQUARE_S_TUNING 1.54764
#define BISQUARE_BREAKDOWN 0.5

// With this one, a regression on normal errors is 95% as efficient as least squares.
#define BISQUARE_M_TUNING 4.685061

// u^2, at most 1.
static inline double bisquare_square(double u) { return min_real(u * u, 1); }

// The loss, expanded so that a small one keeps its digits; and u times its derivative.
static inline double loss_of_square(double square) { return square * (3 + square * (square - 3)); }
static inline double growth_of_square(double square) {
  return 6 * square * (1 - square) * (1 - square);
}

static inline double bisquare_loss(double u) { return loss_of_square(bisquare_square(u)); }

// The square root of a row's weight in reweighted least squares.
static inline double bisquare_root_weight(double u) { return max_real(1 - u * u, 0); }

INTERNAL double bisquare_total_loss(const double *residuals, int32_t count, double limit);

INTERNAL void bisquare_root_weights(const double *residuals, int32_t count, double limit,
                                    double *out);

// The M-scale is the scale at which the residuals' total loss is `target`.
typedef struct {
  const double *residuals;
  int32_t count;
  double target;
  double least; // above zero; the answer if the loss is within the target even there
} ScaleEquation;

// Solves from a guess, to a relative tolerance. Infinite if too many residuals are not finite.
INTERNAL double bisquare_scale(Task *task, const ScaleEquation *equation, double guess,
                               double tolerance);

#endif
