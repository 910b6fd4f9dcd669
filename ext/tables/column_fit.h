// One column of one group as a sample, and when '*' spares it from the rule.
#ifndef OUTLIER_TABLES_COLUMN_FIT_H
#define OUTLIER_TABLES_COLUMN_FIT_H

#include "dataset/scan.h"
#include "stats/rules/rule.h"

INTERNAL void sample_of_group(Sample *sample, Task *task, const ScanColumn *column, GroupRows group,
                              Scratch *scratch);

// Counts the distinct finite values of a whole column, but only up to 3.
INTERNAL int few_distinct_values(const Scan *scan, const ScanColumn *column);

// A rule would wipe out a 0/1 column, or all that differs from a constant.
static inline bool is_spared(const ScanColumn *column, int distinct, const Fences *fences) {
  return !column->is_named && (distinct <= 2 || fences->spread == 0);
}

#endif
