// The model of a series: on its own scale or that of square roots, it is the sum of its cycles
// (cycle.h), of Gaussian parts that wander or are noise (smoother.h), and of a few pulses and steps
// (pulses.h). The size of the noise varies with the time and the level (noise.h).
#ifndef OUTLIER_STATS_SERIES_MODEL_H
#define OUTLIER_STATS_SERIES_MODEL_H

#include "stats/series/periods.h"
#include "stats/series/readings.h"
#include "stats/series/transform.h"

// Every array has a value for each row, on the transformed scale.
typedef struct {
  Series series; // the transformed values
  Cycles cycles;
  Transform transform;
  double resolution;  // as in the readings
  double *seasonal;   // the sum of the cycles
  double *expected;   // from the other rows, less those in pulses
  double *deviations; // of the value from that
  double *steps;      // the lasting jump before the row, or 0; NaN for a row in a pulse
  double *cleaned;    // the value; or for a row that is blank or in a pulse, the expected one
} SeriesModel;

// There are at least FEWEST_READINGS. `period` is that of the one cycle, NO_CYCLE or FIND_CYCLES.
// The arrays are the arena's.
INTERNAL SeriesModel fit_series_model(Task *task, const Readings *readings, double period);

// The standard deviation that is allowed for the sensor's rounding, at a level.
static inline double rounding_deviation(const SeriesModel *model, double level) {
  const double steps_of_the_sensor = 0.35;
  return steps_of_the_sensor * model->resolution * transform_slope(model->transform, level);
}

#endif
