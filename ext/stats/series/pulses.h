// What the Gaussian parts of a series cannot explain. A pulse is a row, or a short run, that the
// series jumps to and back from: perhaps an error. A step is a jump that lasts: never an error.
#ifndef OUTLIER_STATS_SERIES_PULSES_H
#define OUTLIER_STATS_SERIES_PULSES_H

#include "stats/series/smoother.h"

// A pulse or a step is taken out if it is this many standard errors in size.
#define SUSPECT_SCORE 3.5

enum { LONGEST_PULSE = 8 };

typedef struct {
  int32_t first;  // its first row
  int32_t length; // 0 for a step
  Offset offset;
} Pulse;

// Every array has an item for each of the smoother's rows.
typedef struct {
  Smoother *smoother;
  const double *readings;   // the values with their cycles
  const double *deviations; // of the smoother's errors, each over the root of its variance
  double *kept;             // the smoother's values, which become NaN in a pulse
  double *steps;            // the smoother's steps
  Pulse *pulses;            // the one that a row is in; of length 0 for none
} PulseSearch;

// Takes out the pulses and the steps, the most significant first. The rows come smoothed, and leave
// smoothed without them.
INTERNAL void find_pulses(Task *task, const PulseSearch *search);

#endif
