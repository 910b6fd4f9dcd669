// Checking a table: every check looks at the same columns and adds its findings, which are then
// merged. A new check is a file in checks/, a line below, and a row of the table in checks.c.
#ifndef OUTLIER_CHECKS_CHECKS_H
#define OUTLIER_CHECKS_CHECKS_H

#include "checks/finding.h"
#include "dataset/dataset.h"

// The options of a function that runs the checks, after its SOURCE_ARGUMENT.
#define CHECK_OPTIONS                                                                              \
  DATASET_OPTIONS, {.name = "order_by"}, RANDOM_STATE_OPTION, {                                    \
    "only_profile", .number = {NULL, 0, 1, "1 or 0", .whole = true}, .needs = "using_profile"      \
  }

// The dataset that the checks need. Its first role has every column.
INTERNAL DatasetRequest check_request(const Arguments *arguments);

typedef struct {
  const Dataset *data;
  ColumnSet columns; // those that are checked, by which findings are numbered
  int64_t seed;
  Findings findings;
  CellSet *relations; // if it is set, gets the exact relations that are found, as the text of rules
} Inspection;

// Checks all the columns but those in exclude_columns. The inspection starts zeroed, and is ended
// whether or not that succeeds. It borrows the dataset.
INTERNAL void run_checks(Task *task, const Arguments *arguments, const Dataset *data,
                         Inspection *inspection);
INTERNAL void inspection_begin(Task *task, const Arguments *arguments, const Dataset *data,
                               Inspection *inspection);
INTERNAL void inspection_end(Inspection *inspection);

// The last step of run_checks(): makes a doubt of what cannot be written, and merges the findings.
INTERNAL void settle_findings(Task *task, Inspection *inspection);

// The number of a column of the source among those that are checked, or NO_COLUMN.
static inline int checked_number(const Inspection *inspection, int index) {
  for (int number = 0; number < inspection->columns.count; number++) {
    if (inspection->columns.columns[number]->index == index) return number;
  }
  return NO_COLUMN;
}

// A check never fails on what the cells hold. It need not ask whether a column can take its
// suggestion: a key, a generated column and a NULL under NOT NULL are made doubts afterwards.
typedef void Check(Task *task, Inspection *inspection);

INTERNAL Check check_reading, check_numbers;
INTERNAL Check check_series;
INTERNAL Check check_labels;
INTERNAL Check check_profile, check_constraints;

#endif
