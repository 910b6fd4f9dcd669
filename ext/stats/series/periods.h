// Finds the cycles of a series: the periods at which other cycles predict a reading.
#ifndef OUTLIER_STATS_SERIES_PERIODS_H
#define OUTLIER_STATS_SERIES_PERIODS_H

#include "stats/series/series.h"

// In place of the period of a cycle.
enum { NO_CYCLE = 0, FIND_CYCLES = -1 };

enum { MAX_CYCLES = 4 };

typedef struct {
  int count;
  double periods[MAX_CYCLES]; // in the order in which they are taken off
  bool are_partial;           // some candidates were put off
  double strongest;           // the period of the cycle with the widest swing; NaN if none is plain
} Cycles;

// Both take the cycles off `values`, which are the series' own, and sum them in `seasonal`.
// `period` is that of the one cycle, NO_CYCLE or FIND_CYCLES. Two errors can pass for a cycle of
// two turns, so unless the values are cleaned, such a candidate is put off, if it is not the year.
INTERNAL Cycles find_cycles(Task *task, Series series, double period, bool are_cleaned,
                            double *values, double *seasonal);
INTERNAL void refit_cycles(Task *task, Series series, Cycles *cycles, double *values,
                           double *seasonal);

#endif
