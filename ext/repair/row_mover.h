// Moving whole rows from one table to another that has the same columns, losing nothing on the way.
#ifndef OUTLIER_REPAIR_ROW_MOVER_H
#define OUTLIER_REPAIR_ROW_MOVER_H

#include "repair/census.h"
#include "repair/row_writes.h"

// Starts zeroed.
typedef struct {
  Task *task;
  Source *from, *to;
  int column_count;
  bool carries_rowid; // the insert takes it after the columns
  sqlite3_stmt *reader, *insert, *dependents, *removal;
  Census of_origin, of_destination;
  int64_t moved;
} RowMover;

INTERNAL void row_mover_begin(RowMover *mover, Task *task, const Transaction *transaction,
                              Source *from, Source *to);

// Moves the row at an address of `from`. `row_id` names it in messages. Unless `keeps_rowid`, it
// gets a new one.
INTERNAL void move_row(RowMover *mover, const Cell *address, Cell row_id, bool keeps_rowid);

// Fails if a trigger deleted other rows of either table.
INTERNAL void row_mover_end(RowMover *mover);

#endif
