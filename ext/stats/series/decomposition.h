// Splits a series into its cycles and the rest, and marks the rows that should not shape either.
#ifndef OUTLIER_STATS_SERIES_DECOMPOSITION_H
#define OUTLIER_STATS_SERIES_DECOMPOSITION_H

#include "stats/series/level.h"
#include "stats/series/readings.h"
#include "stats/series/transform.h"

// Every array has a value for each row, on the transformed scale.
typedef struct {
  Series series; // the transformed values
  Cycles cycles;
  Transform transform;
  LevelModel model;
  double *transformed;
  double *seasonal;              // the sum of the cycles
  double *adjusted;              // the value less the cycles; NaN for a suspect
  double *detrended[MAX_CYCLES]; // what each cycle is the average of; NaN for a suspect
  double *rounding;              // the standard deviation that the sensor's resolution implies
} Decomposition;

// In place of the period of a cycle.
enum { NO_CYCLE = 0, FIND_CYCLES = -1 };

// There are at least FEWEST_READINGS. `period` is that of the one cycle, NO_CYCLE or FIND_CYCLES.
// Call decomposition_end() even after a failure.
INTERNAL void decompose_series(Task *task, const Readings *readings, double period,
                               Decomposition *parts);
INTERNAL void decomposition_end(Decomposition *parts);

#endif
