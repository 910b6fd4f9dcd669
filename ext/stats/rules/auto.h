// The rule `auto`, which flags only what cannot plausibly belong, and what it learns of a column.
// Complete its fits with fit_sample() or fit_statistics_by_rule(), which leave sentinels out.
#ifndef OUTLIER_STATS_RULES_AUTO_H
#define OUTLIER_STATS_RULES_AUTO_H

#include "stats/rules/bulk.h"
#include "stats/rules/fit.h"

INTERNAL const Rule *auto_rule(void);

// True if x is a sentinel: nines that stand for missing, such as -999, 9999 or -99.9, outside the
// fences and far from the rest. A positive value under 1000 that is the fit's only outlier may as
// well be a slip, and is not one. `fit` is a whole fit by `auto`, fresh or stored.
INTERNAL bool is_sentinel(const Fit *fit, double x);

// The sample's nearest sentinel above `from` if `sign` is 1, or below it if -1. NaN if none.
INTERNAL double next_sentinel(const Fit *fit, Sample *sample, double sign, double from);

// The bulk that `auto` draws its fences from. The sample is not empty.
INTERNAL Bulk bulk_without_sentinels(Sample *sample);

// What a reader should know about a column before trusting its statistics.
typedef struct {
  int skew;               // 1 or -1 if the upper or the lower tail is markedly the longer, else 0
  double dominant;        // the value of more than half of the rows, sentinels aside
  int64_t dominant_count; // 0 if there is none
  int64_t remote_zeros;   // how many zeros there are, if they are many and far from the rest
} ColumnTraits;

// By `auto` at its default k, whichever rule judges the column. The sample may be empty.
INTERNAL ColumnTraits column_traits(Sample *sample);

#endif
