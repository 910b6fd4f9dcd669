// Stacking (Breiman, 1996): the weighted mean of several predictions that has the least squared
// error on rows that none of them has seen.
#ifndef OUTLIER_STATS_IMPUTE_BLEND_H
#define OUTLIER_STATS_IMPUTE_BLEND_H

#include "base/host.h"

enum { MAX_BLENDED = 5 };

// Starts as (Blend){.count = ...}.
typedef struct {
  int count;
  double rows;
  double products[MAX_BLENDED][MAX_BLENDED]; // sums of the products of two predictions' errors
  double weights[MAX_BLENDED];               // at least 0, and 1 in all
} Blend;

INTERNAL void blend_add(Blend *blend, const double *predictions, double truth);
INTERNAL void blend_solve(Blend *blend);
INTERNAL double blend_apply(const Blend *blend, const double *predictions);

// The weighted variance of the predictions about their blend.
INTERNAL double blend_variance(const Blend *blend, const double *predictions);

#endif
