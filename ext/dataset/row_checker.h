// The row checks of a dataset's rows. They cover columns that the dataset did not read, so they are
// fetched only when they are asked for.
#ifndef OUTLIER_DATASET_ROW_CHECKER_H
#define OUTLIER_DATASET_ROW_CHECKER_H

#include "dataset/dataset.h"
#include "dataset/row_check.h"

// The rows that may be asked for: row_at(context, i) for each i below `count`.
typedef struct {
  int32_t (*row_at)(const void *context, int64_t index);
  const void *context;
  int64_t count;
} WantedRows;

// Starts zeroed.
typedef struct {
  RowCheck check;
  RowCheckText text;
  KeyCursor key_cursor;
  sqlite3_stmt *lookup; // if the key has an index

  // Otherwise one pass fetches the checks of all the wanted rows.
  CellSet keys;
  uint32_t *cells; // by tuple of `keys`, `own_count` each
  bool *is_fetched;

  // A view that passes on a rowid may show too little of a row to know it by, so the check goes on
  // with the rest of the row in the table.
  int own_count; // of the source's columns in the check
  sqlite3_stmt *table_lookup;
} RowChecker;

// A row's check as text, valid until the next call.
INTERNAL Cell row_check_at(Task *task, RowChecker *checker, const Dataset *data, WantedRows wanted,
                           int32_t row);
INTERNAL void row_checker_end(RowChecker *checker);

#endif
