// Rows of other tables that a foreign key would delete or overwrite, beyond any undoing, along with
// a row of a plan.
#ifndef OUTLIER_REPAIR_DEPENDENTS_H
#define OUTLIER_REPAIR_DEPENDENTS_H

#include "repair/plan.h"

// For updating a column or, with NO_COLUMN, for deleting the row. NULL if there can be none.
INTERNAL sqlite3_stmt *prepare_dependents(Plan *plan, int column);

// Fails if the row has any.
INTERNAL void refuse_dependents(Plan *plan, sqlite3_stmt *dependents, int32_t row);

#endif
