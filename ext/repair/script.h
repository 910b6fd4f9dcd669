// A plan as a script: SQL text that needs no extension.
//
// A script cannot rely on a transaction of its own, since sqlite3_exec() would leave that open
// after an error, and the shell would go on to commit it. So it loads the plan into temporary
// tables, and then does all else in one statement, whose trigger checks, writes and checks again.
// RAISE(ABORT) takes back that statement and nothing more.
//
//   outlier_sql_rows   each row's key, and a record of its other cells (script_data.c)
//   outlier_sql_cells  each write to a cell (script_data.c)
//   outlier_sql_found  each row's address when the script runs (script_triggers.c)
//   outlier_sql_before the addresses of all rows before the writes (script_triggers.c)
#ifndef OUTLIER_REPAIR_SCRIPT_H
#define OUTLIER_REPAIR_SCRIPT_H

#include "repair/row_updates.h"

// script_literals.c writes cells as SQL expressions that give back exactly the same value, on every
// version of SQLite, and that the shell reads unchanged.
typedef struct {
  Task *task;
  sqlite3_str *sql;
  sqlite3_stmt *encoder; // gives a text's bytes in the database's encoding
} LiteralWriter;

INTERNAL LiteralWriter literal_writer_begin(Task *task, sqlite3_str *sql);
INTERNAL void literal_writer_end(LiteralWriter *writer);

INTERNAL void append_literal(LiteralWriter *writer, Cell cell);

// Appends a condition that holds in a database whose encoding of text is not this one's. The
// literals must not be used there, since they give unprintable text by its bytes.
INTERNAL void append_encoding_differs(LiteralWriter *writer);

// A shape is the list of columns that an update sets. The script tries each shape's UPDATE for each
// row, so only this many get their own. All others share the shape of this number, which sets every
// column of the plan, some to what they hold.
enum { MOST_SHAPES = 64 };

typedef struct {
  Task *task;
  bool undoes;
  Source table;
  Plan plan;
  RowUpdates updates;
  ColumnList written;  // the columns that the plan changes
  ColumnList recorded; // those by which a row is known again, besides its key
  CellSet shapes;      // each from list_updated_columns()
  bool shares_a_shape;
  sqlite3_str *sql;
  LiteralWriter literals;
} Script;

// Appends the statements that make and fill the tables, and notes the shapes. `source` is the
// argument that names the table.
INTERNAL void append_script_data(Script *script, sqlite3_value *source);

// Appends what the record holds of a cell of the row `s`.
INTERNAL void append_recorded_cell(sqlite3_str *sql, const SourceColumn *column);

// Appends ", PREFIX1, PREFIX2" and so on.
INTERNAL void append_numbered_names(sqlite3_str *sql, const char *prefix, int count);

// Appends the views and triggers that an INSERT into outlier_sql_run sets off.
INTERNAL void append_script_triggers(Script *script);

// The parts of that trigger that only look, in script_checks.c. Each is a statement.
INTERNAL void append_checks_of_database(Script *script);
INTERNAL void append_checks_before_writes(Script *script);
INTERNAL void append_checks_after_writes(Script *script);

// Appends a condition: that a column of the rowid or the primary key, following `row`, equals the
// column of `holder` whose name is `prefix` and its position from 1.
INTERNAL void append_index_term(Script *script, const char *row, int column, const char *holder,
                                char prefix, int position);

// Appends a condition: that the row whose columns follow `row` is at the address in the columns a1,
// a2 and so on of `holder`. `row` is "s." or "".
INTERNAL void append_is_at_address(Script *script, const char *row, const char *holder);

// Appends a condition: that the row `s` has exactly the key in `r`, a row of outlier_sql_rows.
INTERNAL void append_has_planned_key(Script *script);

// Appends a condition: that an UPDATE of the table may write other rows too.
INTERNAL void append_may_have_side_effects(Script *script);

#endif
