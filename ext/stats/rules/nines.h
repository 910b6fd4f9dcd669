// Numbers written all in nines, which files use as codes for a missing value.
#ifndef OUTLIER_STATS_RULES_NINES_H
#define OUTLIER_STATS_RULES_NINES_H

#include "stats/rules/rule.h"

// True of 99, 999, ... and -9, -99, ..., with up to three more nines after the point.
INTERNAL bool is_nines(double x);

// A number, at least x, such that no nines of either sign lie above x and up to it. A search for
// nines can skip there.
INTERNAL double last_before_nines(double x);

// True of prices such as 49, 199 and 4.99.
INTERNAL bool ends_in_nine(double x);

// True if nines are outside the fences of `auto`, and also of the other sign than the column's
// centre or more than twice its size. So a price of 999 among prices of 1100 is taken as it stands.
static inline bool nines_stand_apart(const Fences *fences, double nines) {
  if (!side_is_outlier(fences_side(fences, nines))) return false;
  double center = fences->anchor_low;
  return (nines < 0) != (center < 0) || fabs(nines) > 2 * fabs(center);
}

#endif
