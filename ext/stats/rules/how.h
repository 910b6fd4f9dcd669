// The ways to replace a value, which SQL calls a `how`. A new one is a row of the table in how.c.
#ifndef OUTLIER_STATS_RULES_HOW_H
#define OUTLIER_STATS_RULES_HOW_H

#include "stats/rules/fit.h"

// What a replacement is worked out from.
typedef enum {
  FROM_NOTHING,     // it is NULL
  FROM_USER,        // a number
  FROM_FENCES,      // a fit's fences alone
  FROM_STATISTICS,  // a whole fit
  FROM_FREQUENCIES, // how often each value of its column occurs
  FROM_NEIGHBORS,   // the good values before and after it, in the rows' order
  FROM_MODEL        // the rest of its row
} HowBasis;

// The good values on either side of a cell, NaN where there is none, and how far the cell lies
// from the first towards the second, from 0 to 1.
typedef struct {
  double before, after, share;
} Surroundings;

typedef struct {
  const char *name; // NULL for a number
  HowBasis basis;
  bool needs_side;   // so it cannot fill a gap
  bool suits_levels; // it does no arithmetic, and so can fill a category
  double (*from_fit)(const Fit *fit, Side side);
  double (*from_neighbors)(Surroundings around);
} HowKind;

typedef struct {
  const HowKind *kind;
  double number; // under FROM_USER
} How;

// The kinds that have names, in the order in which messages list them; NULL past the last.
INTERNAL const HowKind *how_kind_at(int index);

// `name` is one of the table's.
INTERNAL How how_named(const char *name);
INTERNAL How how_of_number(double number);

// NaN where undefined, as for the kinds that a fit knows nothing of.
INTERNAL double fit_replacement(const Fit *fit, How how, Side side);

#endif
