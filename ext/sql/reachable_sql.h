// The SQL text that a statement may run: its own, that of the views it reads, and that of the
// triggers on the tables it writes, to any depth.
#ifndef OUTLIER_SQL_REACHABLE_SQL_H
#define OUTLIER_SQL_REACHABLE_SQL_H

#include "sql/connection.h"
#include "text/sql_outline.h"

// Where a text comes from.
typedef struct {
  const char *type; // "view" or "trigger"; NULL for the statement itself
  const char *name;
} SqlOrigin;

typedef void SqlVisitor(void *context, const SqlOutline *outline, SqlOrigin origin);

// Shows the visitor each text. A trigger counts whatever its event, and a name counts in every
// schema. What the visitor takes from the arena lasts only until it returns. A schema that an
// authorizer or a lock keeps us from reading is passed over. For a query of plain tables, no SQL is
// run.
INTERNAL void visit_reachable_sql(Task *task, const char *sql, SqlVisitor *visit, void *context);

// Shows the visitor every view and trigger on the connection whose text holds `word`, which is in
// lower case.
INTERNAL void visit_stored_sql(Task *task, const char *word, SqlVisitor *visit, void *context);

#endif
