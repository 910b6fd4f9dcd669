// Reweighting cannot bring back a term whose good rows all have weight 0. That happens to a level
// whose one row in the elemental fit was an outlier, and with many levels no draw escapes it.
// Moving such a term to the median of its rows does bring it back.
#ifndef OUTLIER_STATS_ROBUST_RECENTER_H
#define OUTLIER_STATS_ROBUST_RECENTER_H

#include "stats/robust/robust_rows.h"

// Tries that move for each level of each category, and for each number that is mostly one value.
// Keeps those that lower the loss at `limit`, and updates the residuals. True if it kept any.
INTERNAL bool recenter_sparse_terms(RobustRows *rows, const RegressionData *data,
                                    double *coefficients, double limit);

// The most times that recentring and reweighting take turns.
enum { MAX_RECENTERING_ROUNDS = 5 };

#endif
