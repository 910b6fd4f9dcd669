// The one reader of cells: any SQL value to a double, with NaN for missing.
#ifndef OUTLIER_SQL_CELL_H
#define OUTLIER_SQL_CELL_H

#include "sql/connection.h"
#include "text/number.h"

// An SQL value with its bytes borrowed; text is UTF-8.
typedef struct {
  int type;
  int length;
  union {
    int64_t integer;
    double real;
    const char *bytes;
  };
} Cell;

#define NULL_CELL ((Cell){.type = SQLITE_NULL})

static inline Cell integer_cell(int64_t x) { return (Cell){SQLITE_INTEGER, .integer = x}; }
static inline Cell real_cell(double x) { return (Cell){SQLITE_FLOAT, .real = x}; }
static inline Cell text_cell(const char *text) {
  return (Cell){SQLITE_TEXT, (int)strlen(text), .bytes = text};
}
static inline bool cell_has_bytes(Cell cell) {
  return cell.type == SQLITE_TEXT || cell.type == SQLITE_BLOB;
}

// A REAL that equals an INTEGER becomes it, so that equal numbers look alike.
static inline Cell cell_as_whole(Cell cell) {
  bool whole = cell.type == SQLITE_FLOAT && cell.real >= -0x1p63 && cell.real < 0x1p63 &&
               (double)(int64_t)cell.real == cell.real;
  return whole ? integer_cell((int64_t)cell.real) : cell;
}

// The same type and the same value or bytes.
static inline bool cells_identical(Cell a, Cell b) {
  if (a.type != b.type) return false;
  if (cell_has_bytes(a)) return a.length == b.length && !memcmp(a.bytes, b.bytes, (size_t)a.length);
  return a.type == SQLITE_FLOAT ? a.real == b.real
                                : a.type == SQLITE_NULL || a.integer == b.integer;
}

// As ORDER BY sorts under the BINARY collation: negative if a comes first.
INTERNAL int cell_compare(Cell a, Cell b);

// Gives NULL when SQLite runs out of memory.
static inline Cell cell_of(Task *task, sqlite3_value *value) {
  Cell cell = {.type = sqlite3_value_type(value)};
  if (cell.type == SQLITE_FLOAT) {
    cell.real = sqlite3_value_double(value);
  } else if (cell.type == SQLITE_INTEGER) {
    cell.integer = sqlite3_value_int64(value);
  } else if (cell.type != SQLITE_NULL) {
    bool text = cell.type == SQLITE_TEXT;
    int blob_length = text ? 0 : sqlite3_value_bytes(value); // an empty blob has no pointer
    cell.bytes = text          ? (const char *)sqlite3_value_text(value)
                 : blob_length ? sqlite3_value_blob(value)
                               : "";
    if (!cell.bytes) {
      task_require(task, NULL);
      return NULL_CELL;
    }
    cell.length = text ? sqlite3_value_bytes(value) : blob_length;
  }
  return cell;
}

INTERNAL ParsedNumber cell_number(Cell cell, int mark);

// A cell as a message shows it: like an SQL literal, printable, and cut short if long.
typedef struct {
  char text[96];
} CellText;

INTERNAL CellText cell_text(Cell cell);

// Fails with why a cell is no number. `place` is "", or words such as " in column x".
INTERNAL void fail_unreadable(Task *task, Cell cell, NumberStatus what, const char *place);
INTERNAL void fail_mixed_marks(Task *task, Cell cell, const char *place);

INTERNAL double read_other_cell(Task *task, Cell cell, unsigned char *marks);

// Reads a value, or fails. `marks` collects the decimal marks of its column.
static inline double read_cell(Task *task, sqlite3_value *value, unsigned char *marks) {
  Cell cell = cell_of(task, value);
  if (cell.type == SQLITE_FLOAT) return cell.real;
  if (cell.type == SQLITE_INTEGER) return (double)cell.integer;
  return read_other_cell(task, cell, marks);
}

// The same for a value that belongs to no column.
static inline double read_number(Task *task, sqlite3_value *value) {
  unsigned char marks = MARK_ANY;
  return read_cell(task, value, &marks);
}

// Any value as text ending in NUL; NULL for SQL's NULL, and on failure.
INTERNAL const char *read_text(Task *task, sqlite3_value *value);

#endif
