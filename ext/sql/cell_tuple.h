// Several cells as one value, as `grp` and `row_id` give them.
#ifndef OUTLIER_SQL_CELL_TUPLE_H
#define OUTLIER_SQL_CELL_TUPLE_H

#include "sql/cell.h"

// A JSON array of the cells, for sqlite3_free(); NULL on failure.
INTERNAL char *tuple_as_json(Task *task, const Cell *cells, int count);

// For a message: one cell as cell_text() shows it, and several in parentheses.
INTERNAL CellText tuple_text(const Cell *cells, int count);

#endif
