// A spreadsheet's row of totals lies far from the other rows, and is no error.
#ifndef OUTLIER_TABLES_TOTALS_H
#define OUTLIER_TABLES_TOTALS_H

#include "dataset/dataset.h"
#include "stats/rules/rule.h"

enum { NO_TOTAL = -1 };

// The position of the group's first or last number, if it is outside the fences of `auto` and is
// the sum of the others. NO_TOTAL otherwise, and under another rule or the user's own bounds.
INTERNAL int32_t position_of_total(Task *task, const RuleSetting *setting, const Fences *fences,
                                   const Column *column, GroupRows group);

// Whether this is the group's first or last row, and sums the others in any column that was read.
INTERNAL bool is_row_of_totals(Task *task, const Dataset *data, GroupRows group, int32_t position);

#endif
