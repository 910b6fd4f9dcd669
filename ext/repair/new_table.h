// A table that a call makes, beside its source unless the name has a schema; so it lasts as long.
#ifndef OUTLIER_REPAIR_NEW_TABLE_H
#define OUTLIER_REPAIR_NEW_TABLE_H

#include "repair/transaction.h"

// Starts zeroed.
typedef struct {
  char *schema, *name;
  bool was_taken; // the name
  Source table;   // once it is open
} NewTable;

// Fails if the name is taken, or writes to its schema could not be taken back.
INTERNAL void new_table_name(Task *task, NewTable *table, sqlite3_value *name,
                             const Source *source);

// For after its CREATE TABLE.
INTERNAL bool new_table_open(Task *task, NewTable *table);
INTERNAL void new_table_end(NewTable *table);

#endif
