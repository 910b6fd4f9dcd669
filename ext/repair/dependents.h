// Rows that a foreign key would delete or overwrite, beyond any undoing, along with a row that we
// write.
#ifndef OUTLIER_REPAIR_DEPENDENTS_H
#define OUTLIER_REPAIR_DEPENDENTS_H

#include "dataset/source.h"

typedef enum { DELETING_ROW, SETTING_VALUE, SETTING_NULL } RowChange;

// Whether any foreign key points at the table.
INTERNAL bool is_parent_table(Task *task, const Source *table);

// The same, but false unless the connection enforces foreign keys.
INTERNAL bool has_child_tables(Task *task, const Source *table);

// Appends an expression for the name of a table that has dependents of the row `s`, or NULL if it
// has none. Returns false if no row can have any. `column` is ignored for DELETING_ROW. Foreign
// keys are taken to be enforced.
INTERNAL bool append_dependent_table(Task *task, sqlite3_str *sql, const Source *table,
                                     RowChange change, int column);

// The same as a statement for refuse_dependents(), to which a row's address is bound. NULL if there
// can be no dependents.
INTERNAL sqlite3_stmt *prepare_dependents(Task *task, Source *table, RowChange change, int column);

// Fails if the row has any.
INTERNAL void refuse_dependents(Task *task, sqlite3_stmt *dependents, const Source *table,
                                Cell row_id);

#endif
