// A series without cycles, as a sum of Gaussian parts: white noise, a random walk, and at each of
// two time scales a rough part (Ornstein-Uhlenbeck) and a smooth one (its integral). A Kalman
// smoother predicts each row from all the others, at any spacing of the times.
#ifndef OUTLIER_STATS_SERIES_SMOOTHER_H
#define OUTLIER_STATS_SERIES_SMOOTHER_H

#include "stats/series/series.h"

// The state is the walk, and one term that fades for each time scale.
enum { LEVEL_STATES = 3, LEVEL_PARTS = 2 * LEVEL_STATES };

// The variance that each part gives to the change over one step.
typedef struct {
  double variances[LEVEL_PARTS];
} LevelModel;

typedef struct FilterRow FilterRow;

// Every array has an item for each row.
typedef struct {
  Series series;       // a value that is NaN is predicted, and predicts nothing
  const double *steps; // the level starts afresh where this is not 0, about that much higher
  LevelModel *model;
  double least_noise;           // the variance of the white noise is at least this
  double *expected, *variances; // of each row, given the others
  FilterRow *rows;
  LevelModel observed, foreseen; // u' K u and trace(Q K) of each part; see refit_level_model()
} Smoother;

// Every part has the same variance.
INTERNAL LevelModel vague_level_model(void);

// Its arrays are the arena's, except the two that it is given.
INTERNAL Smoother smoother_begin(Task *task, Series series, const double *steps, LevelModel *model,
                                 double least_noise);
INTERNAL void smooth(Task *task, Smoother *smoother);

// Moves the model towards the greatest likelihood, and leaves the rows smoothed by the result.
INTERNAL void refit_level_model(Task *task, Smoother *smoother);

// The estimate of a constant that was added to some rows, as sum / precision. Its variance is
// 1 / precision.
typedef struct {
  double sum, precision;
} Offset;

// The offset of all the rows from `row` on.
INTERNAL Offset offset_of_step(const Smoother *smoother, int64_t row);

// Fills offsets[n - 1] for the n rows from `row` on, for each n up to `longest`. A row follows
// them.
INTERNAL void offsets_of_runs(const Smoother *smoother, int64_t row, int longest, Offset *offsets);

#endif
