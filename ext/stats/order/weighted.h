// Distinct values in order, each of which stands for a run of ranks. A sketch reads as these.
#ifndef OUTLIER_STATS_ORDER_WEIGHTED_H
#define OUTLIER_STATS_ORDER_WEIGHTED_H

#include "stats/order/moments.h"
#include "stats/order/selection.h"

typedef struct {
  int64_t count;
  double *values;      // [count], ascending
  int64_t *first_rank; // [count + 1]; the last is the number of ranks

  // The values at the indexes `inner` have estimated weights. `inner_moments` are the true moments
  // of the data that lies between the values on either side of them.
  Span inner;
  Moments inner_moments;
} WeightedValues;

static inline int64_t weighted_total(const WeightedValues *weighted) {
  return weighted->first_rank[weighted->count];
}

// The value of a rank, from 0.
INTERNAL double weighted_at(const WeightedValues *weighted, int64_t rank);

INTERNAL int64_t weighted_count_below(const WeightedValues *weighted, double x);

// Of the values from `low` to `high`. A NaN bound excludes nothing. The result is exact if the
// bounds take in the values on both sides of `inner`, and otherwise an estimate.
INTERNAL Moments weighted_moments(const WeightedValues *weighted, double low, double high);

#endif
