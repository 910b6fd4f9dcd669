// Making a run of writes from inside a SELECT all or nothing, in or out of a transaction.
#ifndef OUTLIER_REPAIR_TRANSACTION_H
#define OUTLIER_REPAIR_TRANSACTION_H

#include "dataset/source.h"

// Starts zeroed. Its statements are prepared ahead, since a failure may leave that impossible.
typedef struct {
  bool is_open, is_nested; // nested in the user's own transaction
  sqlite3_stmt *undo, *empty_write, *open_read;
} Transaction;

// Also takes the write lock on the table's database, so that what is read next stays true.
INTERNAL void transaction_begin(Task *task, Transaction *transaction, const Source *table);

// Keeps the writes if the task is sound, and takes them back if not.
INTERNAL void transaction_end(Task *task, Transaction *transaction);

#endif
