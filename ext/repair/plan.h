// A plan in memory, tied to the rows of its table inside a transaction: what apply, undo and
// quarantine share.
#ifndef OUTLIER_REPAIR_PLAN_H
#define OUTLIER_REPAIR_PLAN_H

#include "repair/transaction.h"
#include "sql/cell_log.h"
#include "sql/cell_set.h"
#include "tables/tables.h"

typedef struct {
  int32_t row; // in `keys`
  int column;  // of the table; NO_COLUMN in a plan of whole rows
} PlanEntry;

// Starts zeroed.
typedef struct {
  Task *task;
  Source table;
  Transaction transaction;

  int key;      // the column that row_id holds
  CellSet keys; // the distinct row_ids
  PlanEntry *entries;
  int64_t count;
  CellLog values, replacements; // by entry

  // A row is reached by its address: the rowid, or else the primary key. Unless that is the key,
  // one pass over the table finds the addresses, so that a key without an index costs no more.
  ColumnList address;
  CellLog addresses;
  int32_t *address_of; // by row, from 1; 0 if it is gone
  char *where;         // picks a row by an address bound from ?2 on

  sqlite3_stmt **readers; // by column of the table
} Plan;

// `arguments` are (source, plan). A plan of whole rows needs no col, value or replacement.
// A plan is closed whether or not it opened.
INTERNAL bool plan_open(Task *task, Plan *plan, sqlite3_value **arguments, bool whole_rows);

// Ends the transaction and the task, and gives `count` or the error as the result.
INTERNAL void plan_close(sqlite3_context *context, Plan *plan, int64_t count);

// Steps a statement that has `where`, for one row, and says whether it gave a result. An error
// names the row. The caller resets the statement.
INTERNAL bool plan_step(Plan *plan, sqlite3_stmt *statement, int32_t row);

// Runs a write that has `where`, and fails with `problem` unless it changed exactly that one row.
INTERNAL void plan_change_row(Plan *plan, sqlite3_stmt *statement, int32_t row,
                              const char *problem);

// Fails with a problem of a row, which follows its name: "is gone".
INTERNAL void plan_fail_at(Plan *plan, int32_t row, const char *format, ...);

// Fails unless an entry's cell holds `expected`: exactly, or else as the same number.
typedef enum { EXACTLY, AS_WRITTEN } Expectation;
INTERNAL void plan_expect(Plan *plan, PlanEntry entry, Cell expected, Expectation how,
                          const char *advice);

#define STALE_PLAN "the table has changed since the plan was made, so make it again"

#endif
