// Finds the cycles of a series: the periods at which other cycles predict a reading.
#ifndef OUTLIER_STATS_SERIES_PERIODS_H
#define OUTLIER_STATS_SERIES_PERIODS_H

#include "stats/series/series.h"

enum { MAX_CYCLES = 2 };

typedef struct {
  int count;
  double periods[MAX_CYCLES]; // ascending
  double strongest;           // the period of the cycle with the widest swing; NaN if there is none
} Cycles;

// No value of the series is NaN, and usual ones are near 1 in size.
INTERNAL Cycles find_cycles(Task *task, Series series);

// The one cycle of a given period, or none if the series is too short or too sparse to show it.
INTERNAL Cycles given_cycle(Series series, double period);

#endif
