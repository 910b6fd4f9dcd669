// A table that a call makes, beside its source unless the name has a schema; so it lasts as long.
#ifndef OUTLIER_REPAIR_NEW_TABLE_H
#define OUTLIER_REPAIR_NEW_TABLE_H

#include "repair/row_writes.h"

// Marks the definition of a table of quarantined rows. Users store it, so it can never change.
#define QUARANTINE_COMMENT "/* rows from outlier_quarantine */"

// Starts zeroed.
typedef struct {
  char *schema, *name;
  bool was_taken; // the name
  Source table;   // once it is open
} NewTable;

// Fails if the name is taken, or writes to its schema could not be taken back.
INTERNAL void new_table_name(Task *task, NewTable *table, sqlite3_value *name,
                             const Source *source);

// By column of the source, a declared type under which each of its cells stays as it is. The array
// is from the arena.
INTERNAL const char **types_that_keep_cells(Task *task, const Source *source);

// Begins the CREATE TABLE, with the source's visible columns. The caller closes the parenthesis.
INTERNAL sqlite3_str *new_table_definition(Task *task, const NewTable *table, const Source *source,
                                           const char *const *types);

// For after that has run.
INTERNAL bool new_table_open(Task *task, NewTable *table);
INTERNAL void new_table_end(NewTable *table);

#endif
