// How round the numbers of a column are: to which place it is written, and how often its numbers
// end sooner. That turns a density into the probability of one very number, by which 3600 is far
// less likely than 3601 to be a chance value, and 0.025 cannot belong among 2.5 and 3.1.
#ifndef OUTLIER_STATS_ROUNDNESS_H
#define OUTLIER_STATS_ROUNDNESS_H

#include "stats/levels.h"
#include "text/decimal.h"

// Digits past the first are the noise of arithmetic. A number with the second, or more, is long.
enum { MOST_DIGITS = 12, LONG_DIGITS = 7, ROUNDNESS_DECADES = 16 };

// The digits that were meant: 73.6 for the float 73.5999985. x is finite, and not 0.
INTERNAL Decimal meant_decimal(double x);

typedef struct {
  // The column is written to this place, or to so many digits, whichever is coarser.
  int last_place, most_digits;
  bool is_computed; // it has long fractions, and may have been through a float

  // Its distinct numbers, by the place of their first digit and by their count of digits less 1.
  int lowest_decade;
  float counts[ROUNDNESS_DECADES][LONG_DIGITS];
  float decade_counts[ROUNDNESS_DECADES];
  int32_t count;
} Roundness;

// Fits the values from `low` to `high`.
INTERNAL void roundness_fit(Roundness *roundness, Task *task, const Levels *values, double low,
                            double high);

// The place of the last digit that the column would write for a number of this size.
INTERNAL int place_of_step(const Roundness *roundness, double x);
INTERNAL double step_at(const Roundness *roundness, double x);

// The probability of x over its density. That is the step, if numbers end as chance has it.
INTERNAL double width_at(const Roundness *roundness, double x);

// The numbers from `low` to `high` that the column is the likeliest to write: the nearest to the
// middle at each place, from the finest that is needed. Returns how many there are; at least one.
enum { MOST_ROUND_NUMBERS = 6 };
INTERNAL int round_numbers_between(const Roundness *roundness, double low, double high,
                                   double *numbers);

#endif
