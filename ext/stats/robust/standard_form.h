// The units in which a robust regression works: each numeric column less its median, and scaled to
// a spread near 1. Neither is moved by outliers, so the good rows keep all their digits.
#ifndef OUTLIER_STATS_ROBUST_STANDARD_FORM_H
#define OUTLIER_STATS_ROBUST_STANDARD_FORM_H

#include "stats/regression/terms.h"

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

#endif
