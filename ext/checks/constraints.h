// One row under a profile's bounds, decimals and rules, as it stands after the repairs so far.
#ifndef OUTLIER_CHECKS_CONSTRAINTS_H
#define OUTLIER_CHECKS_CONSTRAINTS_H

#include "checks/checks.h"

// The arrays are by column of the source.
typedef struct {
  Task *task;
  Inspection *inspection;
  const Profile *profile;
  const Column **columns; // NULL for one that is not checked, or is neither numbers nor times
  double *steps;
  bool *is_doubted;  // by some other check
  double *suggested; // by that check; NaN if nothing
  RuleRow cells;
  int32_t row;
} ConstrainedRow;

// From the arena. With `only_stated`, it has only the columns that the profile constrains.
INTERNAL ConstrainedRow constrained_row_begin(Task *task, Inspection *inspection, bool only_stated);

// A rule reads dates in days.
static inline double value_in_rules(const Column *column, int32_t row) {
  return !column ? NAN : column->has_times ? column->values[row] / DAY : column->values[row];
}

// Whether x is a whole number of steps, but for the noise of arithmetic.
static inline bool is_on_step(double x, double step) {
  double steps = x / step;
  return !(fabs(steps - rint(steps)) > 1e-9 * fabs(steps));
}

// Lists what is wrong with the row, whose cells have been read, and mends them as it goes.
INTERNAL void list_broken_constraints(ConstrainedRow *row);

#endif
