// A copy of some rows in standard form, and iteratively reweighted least squares on them.
// Coefficients are in standard form too: an array by place, with the intercept in [0].
#ifndef OUTLIER_STATS_ROBUST_ROBUST_ROWS_H
#define OUTLIER_STATS_ROBUST_ROBUST_ROWS_H

#include "stats/regression/design.h"

// The units in which a robust regression works: each numeric column less its median, and scaled to
// a spread near 1. Neither is moved by outliers, so the good rows keep all their digits.
// The arrays are by place. An indicator's centre is 0 and its scale 1.
typedef struct {
  double center[MAX_PLACES];
  double scale[MAX_PLACES]; // a power of 2
  double rounding;          // a weighted residual this small may be a rounding error; above zero
} StandardForm;

// For the selected group, which has rows.
INTERNAL void standard_form_find(StandardForm *form, const RegressionData *data);

static inline double standardize(const StandardForm *form, int place, double value) {
  return value * form->scale[place] - form->center[place] * form->scale[place];
}

// A sum is taken to be exact to this share of the sizes of its terms.
#define RELATIVE_ROUNDING 1e-13

// Which terms can be estimated: those that are not collinear with the terms before them.
typedef struct {
  int rank;
  bool is_kept[MAX_PLACES];
} KeptTerms;

// Starts zeroed, and serves one set of rows after another. The arrays are by position in the rows.
typedef struct {
  Task *task;
  int32_t count;
  KeptTerms kept;
  double rounding;     // the standard form's
  DesignMatrix design; // of the copy, with `raw_residuals` as its response

  double *response;
  double *root_priors;   // the square roots of the rows' own weights, or NULL if all are 1
  double *raw_residuals; // the response less the fitted value
  double *residuals;     // those times `root_priors`, which are the ones that the loss judges
  double *root_weights;  // workspace

  double *predictors;         // [design.numeric_count - 1][count]
  double *stratum_intercepts; // workspace
  double *memory;
  int64_t capacity;
} RobustRows;

// Copies one or more of data->rows. Then one of the next two must be called. Returns task_ok().
INTERNAL bool robust_rows_select(RobustRows *rows, const RegressionData *data,
                                 const StandardForm *form, GroupRows chosen);
INTERNAL void robust_rows_end(RobustRows *rows);

// Each sets rows->kept, and makes the other terms 0 in every row.
INTERNAL void robust_rows_drop_collinear_terms(RobustRows *rows);
INTERNAL void robust_rows_keep_terms(RobustRows *rows, const KeptTerms *kept);

// Fills the residuals. The functions below work on the residuals that it left.
INTERNAL void robust_rows_find_residuals(RobustRows *rows, const double *coefficients);

// The total loss that defines the M-scale.
INTERNAL double robust_rows_target_loss(const RobustRows *rows);

// The M-scale, at least rows->rounding.
INTERNAL double robust_rows_scale(const RobustRows *rows, double guess, double tolerance);

// Multiplies rows->root_weights by the root priors, and returns them.
INTERNAL const double *robust_rows_apply_priors(RobustRows *rows);

// One step of reweighted least squares, with bisquare weights that reach 0 at `limit`. It updates
// the coefficients and the residuals, and returns how far the fitted values moved, as a weighted
// root mean square.
INTERNAL double robust_rows_reweight(RobustRows *rows, double *coefficients, double limit);

// True if a step of that size is too small to go on for.
static inline bool robust_rows_converged(const RobustRows *rows, double step, double tolerance) {
  const double least_step = rows->rounding / 100;
  return !(step > tolerance + least_step);
}

// The most steps of one run of reweighting. Most runs take a few dozen.
enum { MAX_REWEIGHTING_STEPS = 500 };

// Reweighting cannot bring back a term whose good rows all have weight 0. That happens to a level
// whose one row in the elemental fit was an outlier, and with many levels no draw escapes it.
// Moving such a term to the median of its rows does bring it back.
//
// Tries that move for each level of each category, and for each number that is mostly one value.
// Keeps those that lower the loss at `limit`, and updates the residuals. True if it kept any.
INTERNAL bool recenter_sparse_terms(RobustRows *rows, const RegressionData *data,
                                    double *coefficients, double limit);

// The most times that recentring and reweighting take turns.
enum { MAX_RECENTERING_ROUNDS = 5 };

#endif
