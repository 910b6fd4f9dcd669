// How likely a cell is to hold a number, if it is right, given the rest of its row:
//   P(x) = f(x) * ((1 - r) * width(x) + r * share(x) / g(x)) + w * neighbours(x)
// f is a mixture of t densities: one around the row's prediction on each scale, and the column's
// own, g. The width turns it into a probability; see stats/roundness.h. With chance r, a number
// repeats one that the column has, and with chance w one that the row's neighbours have.
#ifndef OUTLIER_STATS_SLIPS_DISTRIBUTION_H
#define OUTLIER_STATS_SLIPS_DISTRIBUTION_H

#include "stats/impute/column_model.h"
#include "stats/relations/relation.h"

// The parts of the mixture. The first are the scales.
enum { PART_COLUMN = SCALE_COUNT, PART_NEIGHBORS, PART_COUNT };

enum { SHAPE_POINTS = 129 };

typedef struct {
  const Variables *table;
  int column;
  const Variable *variable;
  const Roundness *roundness;
  ColumnModel *model;
  Levels values; // those that it was fitted to
  int32_t negatives, zeros, positives;
  float shape[SHAPE_POINTS];
  double bandwidth, error_share;

  double weights[PART_COUNT];
  double stretches[SCALE_COUNT]; // what each scale's spreads are multiplied by
  double repeat_share;
} Distribution;

// It starts zeroed, and is ended even after a failure. The column has at least one value.
INTERNAL void distribution_fit(Distribution *distribution, Task *task, const Variables *table,
                               int column, const Roundness *roundness, double error_share);
INTERNAL void distribution_end(Distribution *distribution);

// What is expected of one cell.
typedef struct {
  const Distribution *of;
  const Prediction *prediction;
  double own; // the cell's value among those that were fitted, which must not vouch for it; or NaN
  double own_score;
} Expectation;

INTERNAL Expectation expectation_of(const Distribution *distribution, const Prediction *prediction,
                                    int32_t id);

// f(x) and P(x), which are never 0.
INTERNAL double density_at(const Expectation *cell, double x);
INTERNAL double probability_of(const Expectation *cell, double x);

// The same for what an error of unknown cause writes, which has nothing to do with the row: mostly
// another row's value, and sometimes anything at all.
INTERNAL double stray_density_at(const Expectation *cell, double x);
INTERNAL double stray_probability_of(const Expectation *cell, double x);

// How many times denser f is at its centre than at x.
INTERNAL double surprise_at(const Expectation *cell, double x);

// The share of the column's variance that is unexplained because the row lacks predictors.
INTERNAL double share_lost_to_gaps(const Expectation *cell);

// The standard deviation of the number's logarithm.
INTERNAL double relative_spread(const Expectation *cell);

typedef struct {
  double number, probability; // the likeliest number
  double total;               // the probability of all
} IntervalOdds;
INTERNAL IntervalOdds weigh_interval(const Expectation *cell, Interval interval);

#endif
