// Cells as SQL expressions that give back exactly the same value, on every version of SQLite, and
// that the shell reads unchanged.
#ifndef OUTLIER_REPAIR_LITERALS_H
#define OUTLIER_REPAIR_LITERALS_H

#include "sql/cell.h"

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

#endif
