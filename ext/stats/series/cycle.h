// The part of a series that recurs with a period, predicted at each row from the other cycles.
#ifndef OUTLIER_STATS_SERIES_CYCLE_H
#define OUTLIER_STATS_SERIES_CYCLE_H

#include "stats/series/series.h"

typedef struct {
  double evidence; // that anything recurs: about a chi-squared of one degree if nothing does
  double swing;    // the sum of the squares of what recurs
} CycleFit;

// Fills `cycle`. A cleaned series has had its pulses replaced. The evidence is -infinity instead if
// the task fails, or the rows are too sparse.
INTERNAL CycleFit fit_cycle(Task *task, Series series, double period, bool is_cleaned,
                            double *cycle);

#endif
