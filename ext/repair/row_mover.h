// Moving whole rows from one table to another that has the same columns, losing nothing on the way.
#ifndef OUTLIER_REPAIR_ROW_MOVER_H
#define OUTLIER_REPAIR_ROW_MOVER_H

#include "repair/row_writes.h"
#include "repair/side_effects.h"

// Starts zeroed.
typedef struct {
  Task *task;
  Source *from, *to;
  ColumnList columns; // of `to`, as the insert takes them
  int column_count;   // those, less the rowid
  bool is_utf16;
  bool carries_rowid; // the insert takes it after the columns
  sqlite3_stmt *reader, *insert, *dependents, *removal;
  TableWatch of_origin, of_destination;
  int64_t moved;

  // Only if a trigger could change the rows: each one's cells, and then its new rowid.
  CellLog sent;
} RowMover;

INTERNAL void row_mover_begin(RowMover *mover, Task *task, const Transaction *transaction,
                              Source *from, Source *to);

// Moves the row at an address of `from`. `row_id` names it in messages. Unless `keeps_rowid`, it
// gets a new one.
INTERNAL void move_row(RowMover *mover, const Cell *address, Cell row_id, bool keeps_rowid);

// Fails if a trigger changed a row that was moved, or deleted a row of either table.
INTERNAL void row_mover_end(RowMover *mover);

#endif
