// Elemental fits: planes that pass exactly through as many rows as there are coefficients.
// Rows are offered one at a time, and one that depends on those already taken is skipped. This is
// the nonsingular subsampling of Koller and Stahel (2017). With categories, nearly every subset
// drawn all at once would lack some level.
#ifndef OUTLIER_STATS_ROBUST_ELEMENTAL_H
#define OUTLIER_STATS_ROBUST_ELEMENTAL_H

#include "stats/robust/robust_rows.h"

typedef struct {
  const RobustRows *rows;
  double coefficients[MAX_PLACES]; // fit the rows taken so far
  int free_count;                  // the rows still to take
  // [place][direction]: `free_count` directions in which the coefficients can move without changing
  // the fitted value of a row already taken.
  double *directions;
} ElementalFit;

// `workspace` has design.width^2 doubles.
INTERNAL void elemental_begin(ElementalFit *fit, const RobustRows *rows, double *workspace);

// Returns true if it takes the row at this position.
INTERNAL bool elemental_offer(ElementalFit *fit, int32_t position);

#endif
