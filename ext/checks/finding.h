// A finding: a cell, a row or a column that may be wrong, with the cause and what to do about it.
#ifndef OUTLIER_CHECKS_FINDING_H
#define OUTLIER_CHECKS_FINDING_H

#include "sql/cell_set.h"

typedef enum {
  CAUSE_UNREADABLE,
  CAUSE_AMBIGUOUS,
  CAUSE_EXTREME,
  CAUSE_SURPRISE,
  CAUSE_MISSING_CODE,
  CAUSE_SCALE,
  CAUSE_SIGN,
  CAUSE_UNIT,
  CAUSE_DIGITS,
  CAUSE_SWAP,
  CAUSE_RULE,
  CAUSE_SPELLING,
  CAUSE_DEPENDENCY,
  CAUSE_FORMAT,
  CAUSE_DUPLICATE,
  CAUSE_MISSING,
  CAUSE_COUNT
} Cause;

INTERNAL const char *cause_name(Cause cause);

// The row of a finding on a whole column, and the column of one on a whole row.
enum { EVERY_ROW = -1, EVERY_COLUMN = -1 };

typedef struct {
  int32_t row; // in the dataset
  int column;  // among those that were checked
  Cause cause;
  double confidence;  // the chance that it is an error
  bool is_sure;       // we would stake the user's data on the suggestion
  Cell suggestion;    // NULL for missing, or where we cannot say, which is the same as zeroed
  const char *reason; // one plain sentence, with the evidence
} Finding;

// Starts zeroed.
typedef struct {
  Finding *items;
  int64_t count, capacity;
  CellSet texts; // owns the reasons and the bytes of the suggestions, each once
} Findings;

// Keeps a copy of the suggestion, and makes the reason from a format of sqlite3_mprintf().
INTERNAL void add_finding(Task *task, Findings *findings, Finding finding, const char *reason, ...);

// Sorts by row and column, and leaves one finding for each: a sure one before a doubt, then the
// more confident, then the earlier.
INTERNAL void merge_findings(Task *task, Findings *findings);

// Among merged findings; NULL if the cell has none.
INTERNAL const Finding *finding_for_cell(const Findings *findings, int32_t row, int column);
INTERNAL void findings_end(Findings *findings);

#endif
