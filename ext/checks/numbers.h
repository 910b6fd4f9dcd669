// The check of numbers, which outlier_cells draws on too.
#ifndef OUTLIER_CHECKS_NUMBERS_H
#define OUTLIER_CHECKS_NUMBERS_H

#include "checks/checks.h"
#include "stats/slips/slip.h"

INTERNAL Cause cause_of_slip(SlipKind kind);

// Judges the measurements of one group, in the rows at `positions` there, or in all if that is
// NULL.
INTERNAL void check_numbers_in(Task *task, Inspection *inspection, GroupRows group,
                               const int32_t *positions, int32_t count);

#endif
