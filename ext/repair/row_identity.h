// Telling whether the rows that a plan's keys lead to are still the ones that it was made from.
// A row may have been edited since, so a difference alone does not condemn it.
#ifndef OUTLIER_REPAIR_ROW_IDENTITY_H
#define OUTLIER_REPAIR_ROW_IDENTITY_H

#include "repair/plan.h"

enum { MAX_COMPARED_COLUMNS = 64 };

// A row that differs from its check.
typedef struct {
  int32_t row;
  uint64_t differing;  // a bit for each compared column that does
  uint64_t discounted; // and for those whose match is no evidence
  bool needs_evidence; // the cells that do match must be rare enough to single it out
} SuspectRow;

// Starts zeroed.
typedef struct {
  Plan *plan;
  ColumnList columns; // those that the checks cover, less the key
  HashIndex names;    // of the table's columns, by check_of_name()
  int *column_named;  // by entry of `names`
  int *place_of;      // by column of the table: its place in `columns`, or NO_COLUMN

  SuspectRow *suspects;
  uint32_t *wanted; // by suspect, and then by column: what its row should hold
  int64_t suspect_count, suspect_capacity, wanted_capacity;
  bool *is_suspect; // by row
} RowIdentity;

// Chooses `columns`.
INTERNAL void row_identity_begin(RowIdentity *identity, Plan *plan);

// Compares one of the plan's rows with the table's, for which the statement gives `columns` first.
INTERNAL void compare_row(RowIdentity *identity, int32_t row, sqlite3_stmt *statement);

// Once all rows are compared, holds the suspects against the rest of the table. See row_rivals.c.
INTERNAL void judge_suspects(RowIdentity *identity);
INTERNAL void row_identity_end(RowIdentity *identity);

INTERNAL void fail_as_another_row(const Plan *plan, int32_t row);

#endif
