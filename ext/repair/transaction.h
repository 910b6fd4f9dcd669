// Making a run of writes from inside a SELECT all or nothing, in or out of a transaction.
#ifndef OUTLIER_REPAIR_TRANSACTION_H
#define OUTLIER_REPAIR_TRANSACTION_H

#include "dataset/source.h"

// Starts zeroed. Its statements are prepared ahead, since a failure may leave that impossible.
typedef struct {
  bool is_open;
  bool is_nested;      // in the user's own transaction
  bool wants_journals; // each write should keep a statement journal
  bool may_be_repeat;  // the failure is what the same call, made twice, would meet
  int64_t last_rowid;  // the user's last_insert_rowid()
  sqlite3_stmt *undo, *first_write, *open_read;
} Transaction;

// Fails unless what is written to the schema can be taken back.
INTERNAL void check_can_roll_back(Task *task, const char *schema);

// As source_open(), but fails unless single rows of the source can be found and written.
INTERNAL bool open_table_to_repair(Task *task, Source *table, sqlite3_value *name);

// Until this statement is finalized, no other connection's write to the table shows.
INTERNAL sqlite3_stmt *hold_snapshot(Task *task, const Source *table);

// Runs `first_write`, which takes the write lock on `schema`, so that what is read next stays true.
// The transaction takes the statement over, and may step it again only to have it fail.
INTERNAL void transaction_begin(Task *task, Transaction *transaction, const char *schema,
                                sqlite3_stmt *first_write);

// The same for writes to the rows of a table, which this opens.
INTERNAL void transaction_begin_on(Task *task, Transaction *transaction, Source *table,
                                   sqlite3_value *name);

// Keeps the writes if the task is sound, and takes them back if not. Then ends the task, and gives
// `count` or the error as the function's result.
INTERNAL void transaction_end(Task *task, Transaction *transaction, sqlite3_context *context,
                              int64_t count);

#endif
