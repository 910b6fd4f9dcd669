// Rows that a foreign key would delete or overwrite, beyond any undoing, along with a row that we
// write.
#ifndef OUTLIER_REPAIR_DEPENDENTS_H
#define OUTLIER_REPAIR_DEPENDENTS_H

#include "dataset/source.h"

typedef enum { DELETING_ROW, SETTING_VALUE, SETTING_NULL } RowChange;

// Whether any foreign key that is in force points at the table.
INTERNAL bool has_child_tables(Task *task, const Source *table);

// A statement for refuse_dependents(), to which a row's address is bound. NULL if there can be
// none. `column` is ignored for DELETING_ROW.
INTERNAL sqlite3_stmt *prepare_dependents(Task *task, Source *table, RowChange change, int column);

// Fails if the row has any.
INTERNAL void refuse_dependents(Task *task, sqlite3_stmt *dependents, const Source *table,
                                Cell row_id);

#endif
