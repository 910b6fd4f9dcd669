// The level of a series that has no cycle, under the local level model: a random walk, read with
// noise. A Kalman filter runs from either end, so that no row takes part in its own forecast.
#ifndef OUTLIER_STATS_SERIES_LEVEL_H
#define OUTLIER_STATS_SERIES_LEVEL_H

#include "stats/series/series.h"

// Variances are in units of the noise's, plus the walk's over one step.
typedef struct {
  double walk;  // the variance that one step adds to the level, from 0 to 1
  double noise; // 1 - walk
} LevelModel;

typedef struct {
  double level;
  double variance; // of the level; NO_FORECAST or more if no reading lies on that side
} Forecast;

#define NO_FORECAST 1e30

typedef enum { FROM_BEFORE, FROM_AFTER } Direction;

// The model under which rows are best predicted from their neighbours.
INTERNAL LevelModel fit_level_model(Task *task, Series series);

// Forecasts each row from the rows on one side. `gates` may be NULL; otherwise a row is ignored if
// it is further from its forecast than its gate.
INTERNAL void forecast_levels(Task *task, Series series, LevelModel model, Direction direction,
                              const double *gates, Forecast *forecasts);

// A series that wanders may keep its course through a gap, and so move further than a random walk
// would. This is how many times the usual change it may make in an interval.
static inline double drift_factor(Series series, LevelModel model, double interval) {
  const double most_steps = 6;
  return 1 + model.walk * clamp_real(interval / series.long_step - 1, 0, most_steps);
}

// Two forecasts, weighed by their precision.
static inline Forecast combine_forecasts(Forecast before, Forecast after) {
  double weight = before.variance / (before.variance + after.variance);
  double level = (1 - weight) * before.level + weight * after.level;
  return (Forecast){level, weight * after.variance};
}

#endif
