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

// The column's own density is kept at points from -SHAPE_REACH to SHAPE_REACH, in standard scores
// on the logarithmic scale.
enum {
  SHAPE_REACH = 8,
  SHAPE_POINTS_PER_SD = 8,
  SHAPE_POINTS = 2 * SHAPE_REACH * SHAPE_POINTS_PER_SD + 1
};

typedef struct {
  const Variables *table;
  int column;
  const Variable *variable;
  const Roundness *roundness;
  ColumnModel *model;
  Levels values; // those that it was fitted to
  int32_t negatives, zeros, positives;
  float shape[SHAPE_POINTS]; // about how many values lie within a bandwidth of each point
  double bandwidth;

  double weights[PART_COUNT];
  double stretches[SCALE_COUNT]; // what each scale's spreads are multiplied by
  double repeat_share;
} Distribution;

// It starts zeroed, and is ended even after a failure. The column has at least one value.
// `error_share` of its cells are taken for errors, so that those are not learnt as tails.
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

// The rest is what mixture.c fits a distribution by.

// The bells are Student's densities with so many degrees of freedom.
enum { BELL_DEGREES = 7 };

// The share of the errors of unknown cause that write anything at all.
#define WILD_SHARE 0.2

// Where a number lies in its column.
typedef struct {
  double z[SCALE_COUNT],
      slope[SCALE_COUNT]; // its standard scores, and the rates at which they grow
  double step;
  double column_density; // g(x)
  double wild_density;   // of an error that writes anything at all
  double sparseness;     // near 1 where the column has no other values, and none can be repeated
} Location;

INTERNAL Location locate_number(const Expectation *cell, double x);

// Also gives the square of the number's distance from the bell's centre, in its spreads.
INTERNAL double bell_density(const Distribution *distribution, Bell bell, VariableScale scale,
                             const Location *x, double *squared_z);

// The shares of the column's other rows, and of the row's neighbours, that have x.
INTERNAL double share_in_column(const Expectation *cell, double x);
INTERNAL double share_nearby(const Expectation *cell, double x);

#endif
