// A stratum is the rows that have the same level in every category, and so the same indicators.
// Holding the indicators once for each stratum spares a regression a column for each level.
#ifndef OUTLIER_STATS_REGRESSION_STRATA_H
#define OUTLIER_STATS_REGRESSION_STRATA_H

#include "stats/regression/terms.h"

// Starts zeroed. Without a category there are no strata.
typedef struct {
  int category_count;
  int32_t count;
  int32_t *stratum_of; // by position in the rows
  uint8_t *places;     // [count][category_count]: each category's indicator_place()
  int64_t row_capacity, place_capacity;
} Strata;

// Replaces the strata with those of some complete rows. Returns task_ok().
INTERNAL bool strata_find(Strata *strata, const RegressionData *data, GroupRows rows);
INTERNAL void strata_end(Strata *strata);

static inline uint8_t *stratum_places(const Strata *strata, int32_t stratum) {
  return strata->places + (ptrdiff_t)stratum * strata->category_count;
}

#endif
